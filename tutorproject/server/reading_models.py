"""Getting the reading models while a server runs."""

import logging
import threading
import time

from django.conf import settings
from django.db import connection

from classroom.safety.actions.backlog import queue_backlog
from classroom.safety.screening import has_models, warm_up
from core.language import SCREENING_ROLES, ReadingModels, Role
from knowledge.library.vectors.actions import queue_missing_vectors

logger = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 30
LONGEST_RETRY_SECONDS = 10 * 60


def fetch_in_background() -> None:
    threading.Thread(target=keep_fetching, args=[settings.READING_MODELS], name="fetch", daemon=True).start()


def keep_fetching(models: ReadingModels) -> None:
    """Until every model that is switched on is there. One that cannot be had does not hold up the rest."""
    waiting = [role for role in Role if models[role].is_on]
    pause = FIRST_RETRY_SECONDS
    while waiting := [role for role in waiting if not _put_to_use(models, role)]:
        time.sleep(pause)
        pause = min(2 * pause, LONGEST_RETRY_SECONDS)


def _put_to_use(models: ReadingModels, role: Role) -> bool:
    try:
        if not (models[role].is_present or _fetch(models, role)):
            return False
        if role == Role.EMBEDDING:
            queue_missing_vectors()
        elif role in SCREENING_ROLES and has_models():
            warm_up()
            queue_backlog()
    except Exception:  # Nobody else would try again before the next start.
        logger.exception("The %s model could not be put to use", role)
        return False
    finally:
        connection.close()
    return True


def _fetch(models: ReadingModels, role: Role) -> bool:
    from core.language.downloads import FetchFailed, fetch  # Most starts have no need of the hub's client.

    try:
        fetch(models, role)
    except FetchFailed as failure:
        logger.warning("The %s model could not be fetched: %s", role, failure.trouble)
        return False
    return True

"""Running the checks together."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.calls.troubles import certificate_trouble
from tutorproject.backups.after_restore import about_being_a_copy
from tutorproject.doctor import mail, services, storage
from tutorproject.doctor.findings import Finding, Status
from tutorproject.doctor.model import model, with_studies_and_calls
from tutorproject.doctor.reading import reading_models
from tutorproject.doctor.workers import workers

logger = logging.getLogger(__name__)

Check = Callable[[], Finding]

# A timeout does not cover a name that never resolves, or a reply that trickles.
DEADLINE_SECONDS = 10
TITLES = {
    "database": gettext_lazy("Database"),
    "migrations": gettext_lazy("Migrations"),
    "workers": gettext_lazy("Workers"),
    "redis": "Redis",
    "model": gettext_lazy("Language model"),
    "reading_models": gettext_lazy("Reading models"),
    "graph": gettext_lazy("Concept graph"),
    "langfuse": "Langfuse",
    "mail": gettext_lazy("Alerts by e-mail"),
    "certificates": gettext_lazy("Certificates"),
    "disk": gettext_lazy("Disk"),
}


def examine() -> dict[str, Finding]:
    deadline = time.monotonic() + DEADLINE_SECONDS
    remote = {
        "redis": services.redis,
        "model": model,
        "graph": services.graph,
        "langfuse": services.langfuse,
        "mail": mail.mail_server,
    }
    started = {name: _start(check) for name, check in remote.items()}
    found = {
        "database": _run(storage.database),
        "disk": _run(storage.disk),
        "reading_models": _run(reading_models),
    }
    found["migrations"] = _after(found["database"], storage.migrations)
    found["workers"] = _after(found["migrations"], workers)
    found |= {name: _result(future, deadline) for name, future in started.items()}
    if found["migrations"].status == Status.OK:
        found["model"] = _run(lambda: with_studies_and_calls(found["model"]))
        found["mail"] = _run(lambda: mail.in_light_of_the_addresses(found["mail"]))
    for name, prefix in {"mail": "EMAIL", "langfuse": "LANGFUSE", "graph": "NEO4J"}.items():
        if any(variable.startswith(prefix) for variable in settings.HELD_BACK):
            found[name] = Finding(Status.WARNING, *about_being_a_copy())
    if trouble := certificate_trouble():
        found["certificates"] = Finding(Status.WARNING, trouble.cause, trouble.remedy)
    return {name: found[name] for name in TITLES if name in found}


def readiness() -> dict[str, Finding]:
    """What a web process needs. The model and the rest can fail without its pages failing."""
    database = _run(storage.database_answers)
    return {
        "database": database,
        "migrations": _after(database, storage.migrations),
        "redis": _run(services.redis),
        "disk": _run(storage.disk),
    }


def _after(needed: Finding, check: Check) -> Finding:
    if needed.status != Status.OK:
        return Finding(Status.SKIPPED, _("This needs a working, up-to-date database."))
    return _run(check)


def _run(check: Check) -> Finding:
    try:
        return check()
    except Exception as error:  # Things are broken when this runs, and the other findings are still wanted.
        logger.exception("A check could not finish")
        fix = _("The server's log says where it stopped.")
        return Finding(Status.FAILED, _("The check could not finish."), fix, type(error).__name__)


def _start(check: Check) -> Future[Finding]:
    future: Future[Finding] = Future()
    run = translation.override(translation.get_language())(lambda: future.set_result(_run(check)))
    threading.Thread(target=run, name="doctor", daemon=True).start()  # A pool's thread would delay exit.
    return future


def _result(future: Future[Finding], deadline: float) -> Finding:
    try:
        return future.result(max(0, deadline - time.monotonic()))
    except TimeoutError:
        fix = _("Check the network, and this service's address in .env.")
        return Finding(Status.FAILED, _("There was no answer in time."), fix)

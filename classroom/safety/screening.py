"""Screening with the school's own reading models."""

from django.conf import settings
from django.db import connection

from classroom.labelling import Context, Screening, screen, screen_answer
from core.language import SCREENING_ROLES, Reader

# Seconds to wait for the models. What they do not reach in time is screened later, by a job.
# A tablet gives up on a request after ten.
PATIENCE = 7
# Seconds: long enough for the models to load.
LONG_WAIT_SECONDS = 50
# On SQLite an open transaction holds up every other writer.
TRANSACTION_WAIT_SECONDS = 2


def screen_text(text: str, context: Context | None = None, *, patience: float = PATIENCE) -> Screening:
    """Call it before the action's transaction begins."""
    return screen(text, _reader(patience), context)


def screen_reply(text: str, context: Context | None = None) -> Screening:
    """A chat model's words."""
    return screen_answer(text, _reader(LONG_WAIT_SECONDS), context)


def screen_draft(text: str, context: Context | None = None) -> Screening:
    """For a hint, which is of no use if it comes late."""
    return screen(text, Reader(settings.READING_MODELS, background=True, patience=1), context)


def has_models() -> bool:
    return all(settings.READING_MODELS[role].is_present for role in SCREENING_ROLES)


def is_away() -> bool:
    """Whether a model is off, missing or has just failed."""
    return any(map(Reader(settings.READING_MODELS).lacks, SCREENING_ROLES))


def warm_up() -> None:
    """Have the models loaded by the time that something is sent. It returns at once."""
    Reader(settings.READING_MODELS).load_soon(*SCREENING_ROLES)


def wait_until_loaded() -> None:
    _reader(LONG_WAIT_SECONDS).load(*SCREENING_ROLES)


def _reader(patience: float) -> Reader:
    return Reader(
        settings.READING_MODELS, patience=TRANSACTION_WAIT_SECONDS if connection.in_atomic_block else patience
    )

"""Checks an uploaded file of answers, and packs it for the job that will write it."""

import threading
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import tzinfo

from django.utils.translation import gettext as _

from classroom.people.name_columns import are_roll_numbers
from core.processes.django_subprocess import DjangoSubprocess
from core.processes.priority import lower_priority
from core.processes.subprocess_calls import SubprocessFailed
from core.tables import TableError
from tracing.attempts.files import read_attempts

# A larger file is read in a second process. Its rows would swell the server, and hold up its pages.
IN_PROCESS_BYTES = 500_000
TIME_LIMIT_SECONDS = 600

_places = threading.Semaphore(2)


@dataclass(frozen=True)
class Upload:
    packed_rows: bytes
    skipped: int
    has_roll_numbers: bool


def check_upload(data: bytes, *, name: str, zone: tzinfo, kept_ids: Collection[str]) -> Upload:
    if len(data) <= IN_PROCESS_BYTES:
        return _check(data, name, zone, kept_ids)
    try:
        with _places, closing(DjangoSubprocess(seconds=TIME_LIMIT_SECONDS)) as process:
            process.call(lower_priority)
            return process.call(_check, data, name, zone, kept_ids)
    except SubprocessFailed:
        message = _("The server could not finish reading the file; try again, or split it.")
        raise TableError(message).in_file(name) from None


def _check(data: bytes, name: str, zone: tzinfo, kept_ids: Collection[str]) -> Upload:
    file = read_attempts(data, name=name, zone=zone, kept_ids=kept_ids)
    return Upload(file.pack(), file.skipped, are_roll_numbers(file.students))

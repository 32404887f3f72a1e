"""Logs as JSON lines that hold nothing that a person typed, and no secret.

Searching a message for secrets cannot find a pupil's sentence. So this works the other way round, and
writes only what is known to be safe: text that is spelled out in the source code, numbers, and names from
the code. TutorGate's own loggers may pass strings as well, which must be ids or names, never text.
"""

import json
import logging
import os
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPMethod
from http.client import responses
from types import FrameType

OWN_PACKAGES = {"tutorproject", "research", "agents", "tracing", "knowledge", "classroom", "core"}
WITHHELD = "[withheld]"
_PLACEHOLDER = re.compile(r"%(?:\((\w+)\))?([-#0 +]*\d*(?:\.\d+)?[a-z%])")

logger = logging.getLogger(__name__)


class JsonFormatter(logging.Formatter):
    """It must run in the thread that logs, whose stack shows which strings are source code."""

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            "source": f"{record.module}:{record.lineno}",
            "process": record.process,
            **_request(record),
        }
        error = record.exc_info[1] if record.exc_info else None
        if error is None and "Traceback" in str(record.msg):  # Daphne formats its own, message and all.
            error = sys.exception()
            entry["traceback"] = f"Traceback {WITHHELD}"
        if error is not None:
            entry |= {"error": _summary(error), "traceback": "\n".join(_traceback(error))}
        return json.dumps(entry)


def log_what_python_would_print() -> None:
    """Uncaught errors and warnings otherwise go straight to standard error, with their messages."""

    def log(error: BaseException | None) -> None:
        if not isinstance(error, SystemExit | KeyboardInterrupt):
            logger.critical("Uncaught error", exc_info=error)

    sys.excepthook = lambda _kind, error, _traceback: log(error)
    sys.unraisablehook = lambda uncaught: log(uncaught.exc_value)
    threading.excepthook = lambda uncaught: log(uncaught.exc_value)
    warnings.showwarning = lambda _message, category, filename, lineno, *_rest: logger.warning(
        "%s at %s:%d", category.__name__, filename, lineno
    )


def _message(record: logging.LogRecord) -> str:
    if isinstance(status := getattr(record, "status_code", None), int) and record.name == "django.request":
        return responses.get(status, "Request failed")
    frames = [frame for frame, _line in traceback.walk_stack(sys._getframe())]
    if not _is_source_code(record.msg, frames):
        return WITHHELD
    if not record.args:
        return str(record.msg)
    is_own = record.name.partition(".")[0] in OWN_PACKAGES
    named = record.args if isinstance(record.args, Mapping) else {}
    in_order = iter(record.args if isinstance(record.args, tuple) else [record.args])

    def fill(placeholder: re.Match[str]) -> str:
        name, conversion = placeholder.groups()
        if conversion == "%":
            return "%"
        value = named.get(name) if name else next(in_order, None)
        if isinstance(value, int | float):
            # If formatting raised, `logging` would print the record's arguments as they are.
            with suppress(TypeError, ValueError, OverflowError):
                return f"%{conversion}" % value
        if isinstance(value, BaseException):
            return _summary(value)
        return value if isinstance(value, str) and (is_own or _is_source_code(value, frames)) else WITHHELD

    return _PLACEHOLDER.sub(fill, str(record.msg))


def _is_source_code(text: object, frames: Iterable[FrameType]) -> bool:
    """Whether this very object is a literal in one of the functions, or a constant in one's module."""
    return isinstance(text, str) and any(
        any(text is literal for literal in frame.f_code.co_consts)
        or any(text is value and name.isupper() for name, value in frame.f_globals.copy().items())
        for frame in frames
    )


def _request(record: logging.LogRecord) -> dict[str, object]:
    """The route's pattern stands in for the path, which may hold a card's token."""
    request = getattr(record, "request", None)
    method = getattr(request, "method", None)
    if not isinstance(method, str):
        return {}
    match = getattr(request, "resolver_match", None)
    return {
        "method": method if method in HTTPMethod.__members__ else WITHHELD,
        "route": f"/{match.route}" if match else None,
        "status": getattr(record, "status_code", None),
    }


def _summary(error: BaseException) -> str:
    """The error's class, and whatever it says that cannot be a quotation."""
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    details = [argument for argument in error.args if _is_source_code(argument, frames)]
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        details.append(os.strerror(error.errno))
    if isinstance(error, ImportError | NameError):
        details.append(error.name)
    for reporter in (error, error.__cause__):  # Django wraps the database driver's errors.
        details += [getattr(reporter, code, None) for code in ("sqlite_errorname", "sqlstate")]
        details.append(getattr(getattr(reporter, "diag", None), "constraint_name", None))
    return ": ".join([type(error).__qualname__, *map(str, filter(None, details))])


def _traceback(error: BaseException, later: tuple[BaseException, ...] = ()) -> Iterator[str]:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for earlier in [cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else [])]:
        if earlier is not None and not any(earlier is each for each in (error, *later)):
            yield from _traceback(earlier, (error, *later))
    yield "Traceback (most recent call last):"
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f'  File "{frame.f_code.co_filename}", line {line}, in {frame.f_code.co_name}'
    yield _summary(error)

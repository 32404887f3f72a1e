"""Running commands and long jobs at a low priority, so that a lesson is not kept waiting."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

# On Linux a priority belongs to a thread, and cannot be raised again. This thread keeps the usual one.
_at_usual_priority = ThreadPoolExecutor(1, "usual priority")


def lower_priority() -> None:
    """Lower this process's priority, and that of whatever it starts."""
    if hasattr(os, "nice"):
        at_usual_priority(os.getpid)  # Start the normal-priority thread first.
        os.nice(10)


def at_usual_priority(start: Callable[[], Result]) -> Result:
    """For starting a process that a lesson will use too, from one that may have given way."""
    return _at_usual_priority.submit(start).result()

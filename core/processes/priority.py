"""Which cores a process may use, on Linux, and how it shares them.

Only one of its threads runs Python at a time. On separate cores, each turn would begin with a cold cache.
"""

import os
import random
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")

_all_cores: set[int] = set()
_kept_core: set[int] = set()
# On Linux a priority belongs to a thread, and cannot be raised again. This one never gives way.
_undemoted = ThreadPoolExecutor(1, "undemoted")


def keep_to_one_core() -> None:
    """Applies to this thread, and to every thread and process that it starts from now on."""
    if sys.platform == "linux":
        with suppress(OSError):
            _all_cores.update(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [random.choice(sorted(_all_cores))])
            _kept_core.update(os.sched_getaffinity(0))


def allow_other_cores(pid: int) -> None:
    """For a child process that has just been started. It leaves this process's core to it."""
    _allow(pid, _all_cores - _kept_core or _all_cores)


def allow_all_cores(pid: int) -> None:
    """For a child process that has just been started."""
    _allow(pid, _all_cores)


def give_way() -> None:
    """Lower this process's priority, and that of whatever it starts."""
    if hasattr(os, "nice"):
        at_usual_priority(os.getpid)  # Its thread must exist before the change.
        os.nice(10)


def at_usual_priority(start: Callable[[], Result]) -> Result:
    """For starting a process that a lesson will use too, from one that may have given way."""
    return _undemoted.submit(start).result()


def _allow(pid: int, cores: set[int]) -> None:
    if sys.platform == "linux" and cores:
        with suppress(OSError):
            os.sched_setaffinity(pid, cores)

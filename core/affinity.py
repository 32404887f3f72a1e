"""Keeps a process's threads on one core, on Linux.

Only one of them runs Python at a time. On separate cores, each turn would begin with a cold cache.
"""

import os
import random
import sys
from contextlib import suppress

_all_cores: set[int] = set()


def keep_to_one_core() -> None:
    """Applies to this thread, and to every thread and process that it starts from now on."""
    if sys.platform == "linux":
        with suppress(OSError):
            _all_cores.update(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [random.choice(sorted(_all_cores))])


def allow_other_cores(pid: int) -> None:
    """For a child process that has just been started. It leaves this process's core to it."""
    if sys.platform == "linux" and _all_cores:
        with suppress(OSError):
            os.sched_setaffinity(pid, _all_cores - os.sched_getaffinity(0) or _all_cores)


def allow_all_cores(pid: int) -> None:
    """For a child process that has just been started."""
    if sys.platform == "linux" and _all_cores:
        with suppress(OSError):
            os.sched_setaffinity(pid, _all_cores)

"""Each feature keeps its own job handlers; the worker finds them here."""

from classroom.gate import jobs as gate  # noqa: F401
from classroom.safety import jobs as safety  # noqa: F401

"""Each feature keeps its own job handlers; the worker finds them here."""

from research.consent import erasure  # noqa: F401
from research.export import jobs as export  # noqa: F401
from research.verification import jobs as verification  # noqa: F401

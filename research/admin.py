"""Each feature keeps its own admin pages; Django finds them here."""

from research.consent import admin as consent  # noqa: F401
from research.verification import admin as verification  # noqa: F401

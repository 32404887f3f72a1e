"""Each feature keeps its own admin pages; Django finds them here."""

from knowledge.curricula import admin as curricula  # noqa: F401
from knowledge.items import admin as items  # noqa: F401

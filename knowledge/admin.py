"""Each feature keeps its own admin pages; Django finds them here."""

import knowledge.curricula.admin
import knowledge.items.admin  # noqa: F401

"""Each feature keeps its own admin pages; Django finds them here."""

import research.verification.admin  # noqa: F401

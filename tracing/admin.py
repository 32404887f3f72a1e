"""Each feature keeps its own admin pages; Django finds them here."""

import tracing.attempts.admin
import tracing.mastery.admin
import tracing.versions.admin  # noqa: F401

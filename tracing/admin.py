"""Each feature keeps its own admin pages; Django finds them here."""

from tracing.attempts import admin as attempts  # noqa: F401
from tracing.mastery import admin as mastery  # noqa: F401
from tracing.versions import admin as versions  # noqa: F401

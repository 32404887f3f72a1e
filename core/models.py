"""Each feature keeps its own tables; Django finds them here."""

from core import journal  # noqa: F401
from core.jobs import models as jobs  # noqa: F401
from core.live import models as live  # noqa: F401

"""Each feature keeps its own job handlers; the worker finds them here."""

from tracing.attempts import jobs as attempts  # noqa: F401
from tracing.mastery import jobs as mastery  # noqa: F401
from tracing.reports import jobs as reports  # noqa: F401
from tracing.versions import jobs as versions  # noqa: F401

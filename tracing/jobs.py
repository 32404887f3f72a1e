"""Each feature keeps its own job handlers; the worker finds them here."""

import tracing.attempts.jobs
import tracing.mastery.jobs
import tracing.versions.jobs  # noqa: F401

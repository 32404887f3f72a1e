"""Each feature keeps its own job handlers; the worker finds them here."""

import classroom.gate.jobs
import classroom.integrations.webhooks.jobs
import classroom.safety.jobs  # noqa: F401

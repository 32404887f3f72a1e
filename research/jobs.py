"""Each feature keeps its own job handlers; the worker finds them here."""

import research.consent.jobs
import research.export.jobs
import research.verification.jobs  # noqa: F401

"""Each feature keeps its own job handlers; the worker finds them here."""

import agents.answers.jobs
import agents.assistant.jobs
import agents.authoring.jobs
import agents.feedback.jobs
import agents.observability.jobs  # noqa: F401

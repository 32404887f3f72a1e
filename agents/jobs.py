"""Importing these modules registers their job handlers."""

import agents.answering
import agents.assistant.jobs
import agents.feedback.jobs
import agents.observability.exchange  # noqa: F401

"""Importing these modules registers their job handlers."""

import agents.answers.jobs
import agents.assistant.jobs
import agents.feedback.jobs
import agents.observability.exchange  # noqa: F401

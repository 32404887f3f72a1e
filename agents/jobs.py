"""Importing these modules registers their job handlers."""

import agents.answering
import agents.feedback.jobs  # noqa: F401

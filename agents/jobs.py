"""Importing these modules registers their job handlers."""

import agents.answering  # noqa: F401

"""Each feature keeps its own admin pages; Django finds them here."""

import agents.assistant.admin
import agents.authoring.admin
import agents.calls.admin.caps
import agents.calls.admin.ledger
import agents.calls.admin.profiles
import agents.calls.admin.system_prompts
import agents.courses.admin
import agents.feedback.admin
import agents.observability.admin  # noqa: F401

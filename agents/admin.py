"""Each feature keeps its own admin pages; Django finds them here."""

from agents.answers import admin as answers  # noqa: F401
from agents.assistant import admin as assistant  # noqa: F401
from agents.calls.admin import caps, ledger, profiles, system_prompts  # noqa: F401
from agents.feedback import admin as feedback  # noqa: F401
from agents.observability import admin as observability  # noqa: F401

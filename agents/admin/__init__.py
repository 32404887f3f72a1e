from agents.admin import caps, feedback, ledger, profiles, system_prompts, traces  # noqa: F401

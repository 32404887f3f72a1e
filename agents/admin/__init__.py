from agents.admin import caps, feedback, ledger, profiles, system_prompts, threads, traces  # noqa: F401

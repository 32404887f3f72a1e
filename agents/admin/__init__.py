from agents.admin import caps, feedback, guard, ledger, profiles, system_prompts, threads, traces  # noqa: F401

from agents.admin import caps, feedback, ledger, profiles  # noqa: F401

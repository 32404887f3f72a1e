from agents.admin import feedback, ledger, profiles  # noqa: F401

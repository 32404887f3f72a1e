from agents.admin import ledger, profiles  # noqa: F401

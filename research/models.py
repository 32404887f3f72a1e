"""Each subject keeps its own tables; Django finds them here."""
import research.consent.models  # noqa: F401

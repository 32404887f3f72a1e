"""Each feature keeps its own tables; Django finds them here."""

import research.coding.models
import research.consent.models
import research.export.models
import research.outcomes.models
import research.protocol.models
import research.verification.models  # noqa: F401

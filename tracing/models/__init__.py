from tracing.models.attempts import Attempt, ImportBatch
from tracing.models.mastery import Level, Mastery, Thresholds
from tracing.models.versions import ConceptParameters, ModelChoice, ModelVersion, StoredModel

__all__ = [
    "Attempt",
    "ConceptParameters",
    "ImportBatch",
    "Level",
    "Mastery",
    "ModelChoice",
    "ModelVersion",
    "StoredModel",
    "Thresholds",
]

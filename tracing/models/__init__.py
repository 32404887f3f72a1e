from tracing.models.attempts import Attempt, ImportBatch
from tracing.models.mastery import ConceptParameters, Level, Mastery, ModelVersion, Thresholds

__all__ = ["Attempt", "ConceptParameters", "ImportBatch", "Level", "Mastery", "ModelVersion", "Thresholds"]

from tracing.models.attempts import Attempt, ImportBatch
from tracing.models.curves import StoredCurves
from tracing.models.inferences import Inference
from tracing.models.mastery import Level, Mastery, Thresholds
from tracing.models.practice import Exercise, PaperMark, PracticeGoal, Quiz, QuizQuestion
from tracing.models.versions import ConceptParameters, ModelChoice, ModelVersion, StoredModel

__all__ = [
    "Attempt",
    "ConceptParameters",
    "Exercise",
    "ImportBatch",
    "Inference",
    "Level",
    "Mastery",
    "ModelChoice",
    "ModelVersion",
    "PaperMark",
    "PracticeGoal",
    "Quiz",
    "QuizQuestion",
    "StoredCurves",
    "StoredModel",
    "Thresholds",
]

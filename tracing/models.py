"""Each feature keeps its own tables; Django and other apps find them here."""

from tracing.assignments.models import PaperMark, Quiz, QuizQuestion
from tracing.attempts.models import Attempt, ImportBatch
from tracing.mastery.models import Inference, Level, Mastery, Thresholds
from tracing.practice.models import Exercise, PracticeGoal
from tracing.reports.models import StoredCurves
from tracing.versions.models import ConceptParameters, ModelChoice, ModelVersion, StoredModel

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

"""Each feature keeps its own tables; Django and other apps find them here."""

from agents.answers.models import AnswerGuard
from agents.assistant.models import Citation, DocumentState, Thread, TrialQuestion, Turn
from agents.authoring.models import LessonDraft, LessonTrial
from agents.calls.models.caps import DailyCap
from agents.calls.models.ledger import (
    ModelCall,
    Outcome,
    PromptChoice,
    PromptPin,
    Purpose,
    SystemPrompt,
    Workaround,
)
from agents.calls.models.profiles import ModelPin, ModelProfile, Provider
from agents.feedback.models import (
    ConceptFeedback,
    Fallback,
    Feedback,
    FeedbackPolicy,
    Query,
    Release,
    Wording,
)
from agents.observability.models import Delivery, LangfuseContact, PipelineTrace, TraceRating, TraceStep

__all__ = [
    "AnswerGuard",
    "Citation",
    "ConceptFeedback",
    "DailyCap",
    "Delivery",
    "DocumentState",
    "Fallback",
    "Feedback",
    "FeedbackPolicy",
    "LangfuseContact",
    "LessonDraft",
    "LessonTrial",
    "ModelCall",
    "ModelPin",
    "ModelProfile",
    "Outcome",
    "PipelineTrace",
    "PromptChoice",
    "PromptPin",
    "Provider",
    "Purpose",
    "Query",
    "Release",
    "SystemPrompt",
    "Thread",
    "TraceRating",
    "TraceStep",
    "TrialQuestion",
    "Turn",
    "Wording",
    "Workaround",
]

from agents.models.caps import DailyCap
from agents.models.feedback import (
    ConceptFeedback,
    Fallback,
    Feedback,
    FeedbackPolicy,
    Query,
    Release,
    Wording,
)
from agents.models.guard import AnswerGuard
from agents.models.ledger import ModelCall, Outcome, PromptChoice, Purpose, SystemPrompt
from agents.models.pins import PromptPin
from agents.models.profiles import ModelPin, ModelProfile, Provider
from agents.models.threads import Citation, DocumentState, Thread, Turn
from agents.models.traces import Delivery, LangfuseContact, PipelineTrace, TraceRating, TraceStep
from agents.models.trials import TrialQuestion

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
]

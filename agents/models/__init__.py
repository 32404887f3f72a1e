from agents.models.caps import DailyCap
from agents.models.feedback import ConceptFeedback, Fallback, Feedback, Query, Wording
from agents.models.ledger import ModelCall, Outcome, PromptChoice, Purpose, SystemPrompt
from agents.models.profiles import ModelPin, ModelProfile, Provider
from agents.models.traces import Delivery, LangfuseContact, PipelineTrace, TraceRating, TraceStep

__all__ = [
    "ConceptFeedback",
    "DailyCap",
    "Delivery",
    "Fallback",
    "Feedback",
    "LangfuseContact",
    "ModelCall",
    "ModelPin",
    "ModelProfile",
    "Outcome",
    "PipelineTrace",
    "PromptChoice",
    "Provider",
    "Purpose",
    "Query",
    "SystemPrompt",
    "TraceRating",
    "TraceStep",
    "Wording",
]

from agents.models.caps import DailyCap
from agents.models.feedback import ConceptFeedback, Fallback, Feedback, Query, Wording
from agents.models.ledger import ModelCall, Outcome, Purpose, SystemPrompt
from agents.models.profiles import ModelPin, ModelProfile, Provider

__all__ = [
    "ConceptFeedback",
    "DailyCap",
    "Fallback",
    "Feedback",
    "ModelCall",
    "ModelPin",
    "ModelProfile",
    "Outcome",
    "Provider",
    "Purpose",
    "Query",
    "SystemPrompt",
    "Wording",
]

from agents.models.ledger import ModelCall, Outcome, Purpose, SystemPrompt
from agents.models.profiles import ModelPin, ModelProfile, Provider

__all__ = ["ModelCall", "ModelPin", "ModelProfile", "Outcome", "Provider", "Purpose", "SystemPrompt"]

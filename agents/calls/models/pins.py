from django.db import models

from agents.calls.models.ledger import SystemPrompt
from classroom.models import Study


class PromptPin(models.Model):
    """The wording that a study's calls get for one purpose, whatever is shipped or chosen later."""

    study = models.ForeignKey(Study, models.CASCADE, "prompt_pins")
    purpose = models.CharField(max_length=30)
    prompt = models.ForeignKey(SystemPrompt, models.PROTECT, "pins")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "purpose"], name="one_pin_per_purpose")]

    def __str__(self) -> str:
        return str(self.prompt)

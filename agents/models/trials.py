from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

from agents.models.threads import DocumentState, Turn
from classroom.models import User
from knowledge.library.models import Document


class TrialQuestion(models.Model):
    """A teacher's own question to a library. It is no record of any class, and no export holds it."""

    library = models.ForeignKey("library.Library", models.CASCADE, "trial_questions")
    asked_by = models.ForeignKey(User, models.CASCADE, "trial_questions")
    follows = models.ForeignKey("self", models.SET_NULL, "follow_ups", null=True, blank=True)
    question = models.TextField()
    language = models.CharField(max_length=2)
    state = models.CharField(max_length=10, choices=Turn.State, default=Turn.State.WAITING)
    # What the next question needs to know. Until this one is answered, what the last one left.
    memory = models.JSONField(default=dict, blank=True)
    # The rest are as on a `Turn`, with the citations in the row itself.
    answer = models.TextField(blank=True)
    claims = models.JSONField(default=list, blank=True)
    citations = models.JSONField(default=list, blank=True)
    calculations = models.JSONField(default=list, blank=True)
    answerable = models.BooleanField(default=False)
    writer = models.CharField(max_length=10, choices=Turn.Writer, default=Turn.Writer.COMPOSER)
    fallback = models.CharField(max_length=12, choices=Turn.Fallback, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.asked_by} · {self.library}"

    @cached_property
    def citations_with_state(self) -> list[dict[str, Any]]:
        documents = Document.objects.in_bulk([each["document_id"] for each in self.citations])
        return [
            each | {"document_state": DocumentState.of(documents.get(each["document_id"]))}
            for each in self.citations
        ]

    @property
    def is_outdated(self) -> bool:
        return any(each["document_state"] != DocumentState.CURRENT for each in self.citations_with_state)

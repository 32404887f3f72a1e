import hashlib
import json
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents.models import Provider, Purpose
from classroom.models import Classroom, Condition, Study, User


class Protocol(models.Model):
    """One version of a study's terms. A frozen one never changes; each after the first is an amendment."""

    TERMS = ("provider", "model_id", "temperature", "system_prompt", "other_prompts", "lessons", "between")

    study = models.ForeignKey(Study, models.PROTECT, "protocols", verbose_name=_("study"))
    version = models.PositiveSmallIntegerField(_("version"))
    provider = models.CharField(_("provider"), max_length=20, choices=Provider)
    model_id = models.CharField(_("model id"), max_length=200, blank=True)
    temperature = models.FloatField(_("temperature"), null=True, blank=True)
    # The exact wording for lesson answers and, by purpose, for the activities that call a model.
    system_prompt = models.TextField(_("system prompt"))
    other_prompts = models.JSONField(default=dict)
    # For each lesson version a copy of its fields (`id`, `number`, `version`, `title_ko`, `tags`, ...),
    # with `course` and `activities`. That, like `between`, lists for each arm what it may use.
    lessons = models.JSONField(default=list)
    between = models.JSONField(default=dict)
    reason = models.TextField(_("reason"), blank=True)
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("author"), null=True, blank=True)
    frozen_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["study_id", "version"]
        constraints = [
            models.UniqueConstraint(fields=["study", "version"], name="protocol_version"),
            models.UniqueConstraint(fields=["study"], condition=Q(frozen_at=None), name="one_protocol_draft"),
            models.CheckConstraint(
                condition=Q(version=1) | Q(frozen_at=None) | ~Q(reason=""), name="amendment_has_a_reason"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.study} v{self.version}"

    @property
    def terms(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.TERMS}

    @property
    def prompts(self) -> dict[Purpose, str]:
        others = {Purpose(purpose): text for purpose, text in sorted(self.other_prompts.items())}
        return {Purpose.LESSON_ANSWER: self.system_prompt, **others}

    @property
    def digest(self) -> str:
        """What each classroom's event chain records of this version."""
        return hashlib.sha256(json.dumps(self.terms, sort_keys=True).encode()).hexdigest()

    @property
    def system_prompt_hash(self) -> str:
        """As the ledger records it."""
        return hashlib.sha256(self.system_prompt.encode()).hexdigest()


class Allocation(models.Model):
    """One assignment of classrooms to arms. A later one overrides it, and both stay on record."""

    class Method(models.TextChoices):
        RANDOM = "random", _("Randomised")
        HAND = "hand", _("Allocated by hand")

    study = models.ForeignKey(Study, models.PROTECT, "allocations", verbose_name=_("study"))
    method = models.CharField(max_length=10, choices=Method)
    seed = models.CharField(max_length=100, blank=True)
    is_stratified = models.BooleanField(default=False)
    # For each classroom, as it then stood: `classroom` (its id), `name`, `stratum` and `arm`.
    assignments = models.JSONField(default=list)
    reason = models.TextField(_("reason"), blank=True)
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("author"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.study}: {self.get_method_display()}"

    @property
    def names_by_arm(self) -> dict[Condition, list[str]]:
        """With their ids, since two schools may each have a 5-1, and repeating a draw needs them."""
        label = "{stratum} {name} (#{classroom})"
        return {
            arm: [label.format_map(each).strip() for each in self.assignments if each["arm"] == arm]
            for arm in Condition
        }


class RehearsalMark(models.Model):
    """A researcher's marking of a classroom as a rehearsal, or her taking that back."""

    study = models.ForeignKey(Study, models.PROTECT, "rehearsal_marks", verbose_name=_("study"))
    classroom = models.ForeignKey(Classroom, models.PROTECT, "rehearsal_marks", verbose_name=_("classroom"))
    is_rehearsal = models.BooleanField(_("rehearsal"))
    # Whether the classroom already had data when it was marked. A paper must report such an exclusion.
    had_data = models.BooleanField()
    reason = models.TextField(_("reason"))
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("author"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.classroom)

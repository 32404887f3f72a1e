from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.models import Classroom, Learner, Redactable
from knowledge.models import Concept
from tracing.models import Level, ModelVersion


class Query(models.TextChoices):
    PREREQUISITES = "get_prerequisites", _("What comes first")
    CURRENT = "get_current_concept", _("The concept itself")
    ADVANCED = "get_advanced_concepts", _("What comes next")


class Wording(models.TextChoices):
    MODEL = "model", pgettext_lazy("wording", "Model, first try")
    RETRY = "retry", pgettext_lazy("wording", "Model, second try")
    COMPOSER = "composer", pgettext_lazy("wording", "Templates")


class Fallback(models.TextChoices):
    """Why the model's words were turned down, the last time that they were."""

    CALL_FAILED = "call_failed", _("The call failed")
    UNREADABLE = "unreadable", _("The reply had no readable text for it")
    OTHER_CONCEPT = "other_concept", _("It named a concept that the graph did not return")
    UNCHECKED = "unchecked", _("The reading models were not there to check it")
    UNSUPPORTED = "unsupported", _("It said something that the evidence does not bear out")
    # Found only in feedback from earlier releases.
    OTHER_WORD = "other_word", _("It used a word that could name another topic")
    OTHER_LEVEL = "other_level", _("It described the learner's standing wrongly")
    OTHER_RELATION = "other_relation", _("It gave an order of learning that is not in the evidence")
    OTHER_NUMBER = "other_number", _("It gave a number that is not in the evidence")
    INCOMPLETE = "incomplete", _("It left out the concept or the next step")
    UNSUITABLE = "unsuitable", _("Its length, language or form did not suit a pupil")


# The model's words were never judged, so another try may do better on the same evidence.
OUTAGES = [Fallback.CALL_FAILED, Fallback.UNCHECKED]


class FeedbackPolicy(models.Model):
    """A classroom's choices about feedback. A classroom without this row uses the defaults."""

    classroom = models.OneToOneField(
        Classroom, models.CASCADE, related_name="feedback_policy", verbose_name=_("classroom")
    )
    needs_approval = models.BooleanField(_("pupils see feedback only after approval"), default=False)
    model_decides_level = models.BooleanField(_("the model decides the level"), default=False)

    class Meta:
        verbose_name = _("feedback settings")
        verbose_name_plural = _("feedback settings")

    def __str__(self) -> str:
        return str(self.classroom)


class Release(models.TextChoices):
    """Whether the pupil may see a piece of feedback."""

    SHOWN = "shown", pgettext_lazy("feedback", "Shown")
    WAITING = "waiting", pgettext_lazy("feedback", "Awaiting approval")
    APPROVED = "approved", pgettext_lazy("feedback", "Approved")
    WITHHELD = "withheld", pgettext_lazy("feedback", "Withheld")


class Feedback(Redactable):
    """One run of the pipeline for one learner."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("feedback", "Being written")
        READY = "ready", pgettext_lazy("feedback", "Ready")
        FAILED = "failed", pgettext_lazy("feedback", "Failed")
        ERASED = "erased", pgettext_lazy("feedback", "Erased")

    classroom_path = "learner__classroom"

    learner = models.ForeignKey(Learner, models.PROTECT, "feedback", verbose_name=_("learner"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    language = models.CharField(_("language"), max_length=2)
    release = models.CharField(_("for the pupil"), max_length=10, choices=Release, default=Release.SHOWN)
    profile = models.ForeignKey(
        "agents.ModelProfile", models.PROTECT, "+", verbose_name=_("model profile"), null=True, blank=True
    )
    model_decides_level = models.BooleanField(_("the model decides the level"), default=False)
    trace = models.ForeignKey(
        "agents.PipelineTrace", models.SET_NULL, "+", verbose_name=_("trace"), null=True, blank=True
    )
    # Recent work, a repeated mistake and one next step. Empty in feedback from earlier releases.
    opening = models.TextField(_("opening"), blank=True)
    opening_wording = models.CharField(
        _("worded by"), max_length=10, choices=Wording, default=Wording.COMPOSER
    )
    opening_fallback = models.CharField(
        _("why not the model's words"), max_length=20, choices=Fallback, blank=True
    )
    # An `opening.RepeatedMistake`.
    mistake = models.JSONField(_("repeated mistake"), null=True, blank=True)
    # The id of the concept that the opening sends the pupil to.
    next_step = models.TextField(_("next step"), blank=True)
    requested_at = models.DateTimeField(_("requested"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    class Meta:
        verbose_name = _("feedback")
        verbose_name_plural = _("feedback")
        constraints = [
            models.UniqueConstraint(
                fields=["learner"], condition=Q(status="pending"), name="one_pending_feedback_per_learner"
            )
        ]

    def __str__(self) -> str:
        return f"{self.learner} #{self.pk}"

    @property
    def written(self) -> str:
        return "\n".join(filter(None, [self.opening, *(concept.text for concept in self.concepts.all())]))

    def erased_fields(self) -> dict[str, Any]:
        """Its other words are in its concepts' rows, which `agents.calls.actions.redaction` removes."""
        return {"status": self.Status.ERASED, "opening": "", "mistake": None, "next_step": ""}

    @property
    def uses_model(self) -> bool:
        return self.profile is not None and not self.profile.is_placeholder


class ConceptFeedback(models.Model):
    """What was said about one concept, with a copy of the evidence as it stood then."""

    feedback = models.ForeignKey(Feedback, models.CASCADE, "concepts", verbose_name=_("feedback"))
    position = models.PositiveIntegerField(_("position"))
    concept = models.ForeignKey(Concept, models.PROTECT, "+", verbose_name=_("concept"))
    name = models.TextField(_("concept"))
    level = models.CharField(_("level"), max_length=10, choices=Level)
    threshold_level = models.CharField(_("level by thresholds"), max_length=10, choices=Level, blank=True)
    model_level = models.CharField(_("level by the model"), max_length=10, choices=Level, blank=True)
    attempts = models.PositiveIntegerField(_("attempts"))
    p_know = models.FloatField(_("P(know)"))
    # Null in feedback from before high needed proof.
    is_proven = models.BooleanField(_("enough right answers for high"), null=True)
    p_learn = models.FloatField(_("P(learn)"))
    p_guess = models.FloatField(_("P(guess)"))
    p_slip = models.FloatField(_("P(slip)"))
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, "+", verbose_name=_("model version"))
    query = models.CharField(_("graph query"), max_length=30, choices=Query, blank=True)
    # For each concept kept of the query's answer, the {"id", "name"} of every step from this concept to it.
    paths = models.JSONField(_("graph paths"), default=list)
    # The ids of the concepts that the pupil is sent to practise.
    next_steps = models.JSONField(_("next steps"), default=list)
    text = models.TextField(_("text"))
    claims = models.JSONField(_("claims"), default=list)
    wording = models.CharField(_("worded by"), max_length=10, choices=Wording)
    fallback = models.CharField(_("why not the model's words"), max_length=20, choices=Fallback, blank=True)
    diagnosis = models.TextField(_("diagnosis"), blank=True)
    diagnosis_claims = models.JSONField(_("claims"), default=list)
    diagnosis_wording = models.CharField(
        _("worded by"), max_length=10, choices=Wording, default=Wording.COMPOSER
    )
    diagnosis_fallback = models.CharField(
        _("why not the model's words"), max_length=20, choices=Fallback, blank=True
    )

    class Meta:
        verbose_name = _("feedback on a concept")
        verbose_name_plural = _("feedback by concept")
        ordering = ["feedback_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["feedback", "position"], name="feedback_position_unique")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def related(self) -> list[dict[str, str]]:
        return [path[-1] for path in self.paths]

    @property
    def chains(self) -> list[list[str]]:
        """The names along each path, in the order in which they are learned."""
        step = -1 if self.query == Query.PREREQUISITES else 1
        return [[node["name"] for node in path[::step]] for path in self.paths]

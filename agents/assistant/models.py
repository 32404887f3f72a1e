import hmac
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from agents.observability.models import PipelineTrace
from classroom.models import Classroom, Learner, Team, User
from classroom.safety.redactable import Screened
from knowledge.library.models import Document, Status


class DocumentState(models.TextChoices):
    """What has become of a cited document since the answer was given."""

    CURRENT = "current"
    REPLACED = "replaced"
    DELETED = "deleted"

    @classmethod
    def of(cls, document: Document | None) -> "DocumentState":
        if document is None:
            return cls.DELETED
        return cls.REPLACED if document.status == Status.REPLACED else cls.CURRENT


class Thread(models.Model):
    """One team's or one learner's conversation with one library."""

    library = models.ForeignKey("library.Library", models.PROTECT, "threads", verbose_name=_("library"))
    classroom = models.ForeignKey(Classroom, models.PROTECT, "threads", verbose_name=_("classroom"))
    team = models.ForeignKey(Team, models.PROTECT, "threads", verbose_name=_("team"), null=True, blank=True)
    learner = models.ForeignKey(
        Learner, models.PROTECT, "threads", verbose_name=_("learner"), null=True, blank=True
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        constraints = [
            models.CheckConstraint(
                condition=Q(team=None, learner__isnull=False) | Q(team__isnull=False, learner=None),
                name="thread_has_one_owner",
            )
        ]

    def __str__(self) -> str:
        return f"{self.owner} · {self.library}"

    @property
    def owner(self) -> Team | Learner:
        owner = self.team or self.learner
        assert owner is not None
        return owner


class Turn(Screened):
    """A question and its answer. An answer often repeats its question, so they are erased together."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("answer", "Answer coming")
        READY = "ready", pgettext_lazy("answer", "Answered")
        FAILED = "failed", pgettext_lazy("answer", "Failed")

    class Activity(models.TextChoices):
        QUEUED = "queued", _("Waiting to start…")
        SURVEYING = "surveying", _("Looking through all the documents…")
        SEARCHING = "searching", _("Reading the details…")
        THINKING = "thinking", _("Working on the answer…")
        CALCULATING = "calculating", _("Using the calculator…")
        CHECKING = "checking", _("Checking the answer against the documents…")

    class Writer(models.TextChoices):
        COMPOSER = "composer", _("Passages and the calculator")
        MODEL = "model", _("The model")
        RETRY = "retry", _("The model, at its second try")

    class Fallback(models.TextChoices):
        """Why the model's answer, or its first one, was not used."""

        FLAGGED = "flagged", _("The question was flagged, so no model saw it")
        UNSCREENED = "unscreened", _("The question could not be screened, so no model saw it")
        OVER_CAP = "over_cap", _("The daily cap was reached")
        CALL_FAILED = "call_failed", _("The model could not be used")
        UNREADABLE = "unreadable", _("The reply was not in the form asked for")
        LOOPED = "looped", _("The model kept calling tools")
        CITATION = "citation", _("A quote was not on the cited page")
        NUMBER = "number", _("A number had no source")
        UNSUPPORTED = "unsupported", _("A sentence was not borne out by its source")
        UNCHECKED = "unchecked", _("No reading model could check the answer")
        HARMFUL = "harmful", _("Screening found the model's words hurtful or unsafe")

    text_field = "question"
    classroom_path = "thread__classroom"

    thread = models.ForeignKey(Thread, models.PROTECT, "turns", verbose_name=_("conversation"))
    number = models.PositiveSmallIntegerField(_("number"))
    question = models.TextField(_("question"))
    language = models.CharField(_("language"), max_length=2)
    request_key = models.CharField(max_length=64, blank=True, editable=False)
    state = models.CharField(_("status"), max_length=10, choices=State, default=State.WAITING)
    activity = models.CharField(
        _("doing now"), max_length=12, choices=Activity, default=Activity.QUEUED, blank=True
    )

    # The whole answer as plain text, with [1] after what citation 1 supports.
    answer = models.TextField(_("answer"), blank=True)
    # The same in parts: {"text", "citations": [their numbers], "is_quote": the document's own words}.
    # A table or a list also has "layout"; see `agents.assistant.answers.Layout`.
    claims = models.JSONField(_("claims"), default=list, blank=True)
    # Each is {"tool", "title", "understood": [lines], "working": [lines], "result", "inputs": {}}.
    # A savings calculation's `inputs` are the query parameters of the calculator's page.
    calculations = models.JSONField(_("calculations"), default=list, blank=True)
    answerable = models.BooleanField(_("answered by the documents"), default=False)
    # What the next turn needs to know; see `agents.assistant.memory`.
    memory = models.JSONField(default=dict, blank=True, editable=False)
    surveyed = models.BooleanField(_("surveyed the library"), default=False)
    writer = models.CharField(_("written by"), max_length=10, choices=Writer, default=Writer.COMPOSER)
    fallback = models.CharField(_("cause of the fallback"), max_length=12, choices=Fallback, blank=True)
    trace = models.ForeignKey(
        PipelineTrace, models.PROTECT, "turns", verbose_name=_("pipeline trace"), null=True, blank=True
    )
    created_at = models.DateTimeField(_("asked"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)
    hidden_at = models.DateTimeField(_("hidden"), null=True, blank=True)

    class Meta:
        verbose_name = _("library question")
        verbose_name_plural = _("library questions")
        ordering = ["thread_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["thread", "number"], name="turn_number_in_thread"),
            models.UniqueConstraint(fields=["thread"], condition=Q(state="waiting"), name="one_waiting_turn"),
        ]

    def __str__(self) -> str:
        return f"{self.thread} · {self.number}"

    @property
    def author(self) -> Team | Learner:
        return self.thread.owner

    @property
    def answer_digest(self) -> str:
        return hmac.digest(self.salt.encode(), self.answer.encode(), "sha256").hex()

    @property
    def is_outdated(self) -> bool:
        """Whether a cited document is no longer current. For many turns, prefetch `citations__document`."""
        return any(citation.document_state != DocumentState.CURRENT for citation in self.citations.all())

    def erased_fields(self) -> dict[str, Any]:
        return {"question": "", "answer": "", "claims": [], "calculations": [], "memory": {}}


class Citation(models.Model):
    """A quote and its place. It keeps its own copy of both, so it outlives a re-index."""

    turn = models.ForeignKey(Turn, models.CASCADE, "citations", verbose_name=_("library question"))
    number = models.PositiveSmallIntegerField(_("number"))
    document = models.ForeignKey(
        "library.Document", models.SET_NULL, "citations", verbose_name=_("document"), null=True, blank=True
    )
    file = models.CharField(_("file name"), max_length=255)
    page = models.PositiveIntegerField(_("page"), null=True, blank=True)
    heading = models.CharField(_("heading"), max_length=300, blank=True)
    paragraph = models.PositiveIntegerField(_("paragraph"), null=True, blank=True)
    quote = models.TextField(_("quote"))

    class Meta:
        verbose_name = _("citation")
        verbose_name_plural = _("citations")
        ordering = ["turn_id", "number"]
        constraints = [models.UniqueConstraint(fields=["turn", "number"], name="citation_number_in_turn")]

    def __str__(self) -> str:
        return f"[{self.number}] {self.file}"

    @property
    def document_state(self) -> DocumentState:
        return DocumentState.of(self.document)


class TrialQuestion(models.Model):
    """A teacher's own question to a library. It is no record of any class, and no export holds it."""

    library = models.ForeignKey("library.Library", models.CASCADE, "trial_questions")
    asked_by = models.ForeignKey(User, models.CASCADE, "trial_questions")
    follows = models.ForeignKey("self", models.SET_NULL, "follow_ups", null=True, blank=True)
    question = models.TextField()
    language = models.CharField(max_length=2)
    state = models.CharField(max_length=10, choices=Turn.State, default=Turn.State.WAITING)
    # The memory for the next question. Until this one is answered, it is the previous question's.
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

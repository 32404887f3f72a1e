from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from agents.assistant.models import Turn
from agents.calls.models.profiles import Provider
from agents.observability.models import TraceStep
from classroom.models import Answer, Classroom, Study, User


class Purpose(models.TextChoices):
    """Why the model is called. Prompts are in `agents/calls/prompts/<purpose>.txt`.

    Embeddings have none, and a model check sends the lesson answers' own.
    """

    LESSON_ANSWER = "lesson_answer", _("Lesson answer")
    OWN_LESSON = "own_lesson", _("Answer in a teacher's own lesson")
    LESSON_DRAFT = "lesson_draft", _("Draft of a lesson")
    DIAGNOSIS = "diagnosis", _("Diagnosis")
    FEEDBACK = "feedback", _("Feedback")
    CONNECTION_TEST = "connection_test", _("Connection test")
    LIBRARY_ANSWER = "library_answer", _("Library answer")
    SUMMARY = "summary", _("Document summary")
    EMBEDDING = "embedding", _("Embedding")
    MODEL_CHECK = "model_check", _("Model check")

    @property
    def registry_name(self) -> str:
        """What its prompt is called in Langfuse."""
        return f"tutorgate-{self.value}"


class Outcome(models.TextChoices):
    STARTED = "started", pgettext_lazy("model call", "Started, no reply recorded")
    OK = "ok", pgettext_lazy("model call", "Answered")
    TRUNCATED = "truncated", pgettext_lazy("model call", "Cut off")
    EMPTY = "empty", pgettext_lazy("model call", "Empty reply")
    REFUSED = "refused", pgettext_lazy("model call", "Refused by the model")
    FILTERED = "filtered", pgettext_lazy("model call", "Stopped by a content filter")
    RATE_LIMITED = "rate_limited", pgettext_lazy("model call", "Rate limited")
    TIMED_OUT = "timed_out", pgettext_lazy("model call", "Timed out")
    UNAVAILABLE = "unavailable", pgettext_lazy("model call", "Provider unavailable")
    REJECTED = "rejected", pgettext_lazy("model call", "Request rejected")
    MALFORMED = "malformed", pgettext_lazy("model call", "Reply not understood")
    NO_CREDIT = "no_credit", pgettext_lazy("model call", "Out of credit or quota")
    TOO_LONG = "too_long", pgettext_lazy("model call", "Too long for the model")


class Workaround(models.TextChoices):
    """How a request was made plainer, after its server refused or ignored the usual form."""

    NO_SCHEMA = "no_schema", _("Sent without the schema")
    NO_TOOLS = "no_tools", _("Sent without tools")
    NEWER_LIMIT = "newer_limit", _("Sent with max_completion_tokens")
    NO_REASONING = "no_reasoning", _("Sent without asking for encrypted reasoning")


class SystemPrompt(models.Model):
    """One wording of a purpose's system prompt, stored when it is first seen and never changed."""

    class Source(models.TextChoices):
        SHIPPED = "shipped", pgettext_lazy("prompt source", "Shipped with TutorGate")
        ADMIN = "admin", pgettext_lazy("prompt source", "Written in the admin")
        LANGFUSE = "langfuse", pgettext_lazy("prompt source", "From Langfuse")

    purpose = models.CharField(_("purpose"), max_length=30, choices=Purpose)
    version = models.PositiveSmallIntegerField(_("version"))
    text = models.TextField(_("text"))
    sha256 = models.CharField(_("hash"), max_length=64)
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.SHIPPED)
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("author"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("system prompt")
        verbose_name_plural = _("system prompts")
        constraints = [
            models.UniqueConstraint(fields=["purpose", "version"], name="system_prompt_version"),
            models.UniqueConstraint(fields=["purpose", "sha256"], name="system_prompt_wording"),
        ]

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} v{self.version}"


class PromptChoice(models.Model):
    """The wordings that stand in for a purpose's shipped one."""

    purpose = models.CharField(max_length=30, choices=Purpose, unique=True)
    chosen = models.ForeignKey(SystemPrompt, models.PROTECT, "+", null=True, blank=True)
    # The copy of what Langfuse's registry last served, and its version number there.
    registered = models.ForeignKey(SystemPrompt, models.PROTECT, "+", null=True, blank=True)
    registry_version = models.PositiveIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return self.get_purpose_display()


class ModelCall(models.Model):
    """The ledger. A row is written before its call goes out, so even a crash leaves a trace."""

    purpose = models.CharField(_("purpose"), max_length=30, choices=Purpose)
    classroom = models.ForeignKey(
        Classroom, models.PROTECT, "model_calls", verbose_name=_("classroom"), null=True, blank=True
    )
    answer = models.ForeignKey(
        Answer, models.PROTECT, "model_calls", verbose_name=_("answer"), null=True, blank=True
    )
    turn = models.ForeignKey(
        Turn, models.PROTECT, "model_calls", verbose_name=_("library question"), null=True, blank=True
    )
    step = models.ForeignKey(
        TraceStep, models.PROTECT, "calls", verbose_name=_("pipeline step"), null=True, blank=True
    )
    provider = models.CharField(_("provider"), max_length=20, choices=Provider)
    # Both are empty in the rows of earlier releases. See `agents.calls.services`.
    service = models.CharField(_("service"), max_length=20, blank=True)
    connection = models.CharField(max_length=16, blank=True)
    requested_model = models.CharField(_("requested model"), max_length=200, blank=True)
    returned_model = models.CharField(_("returned model"), max_length=200, blank=True)
    # What a Chat Completions server says of its own build.
    system_fingerprint = models.CharField(max_length=100, blank=True)
    temperature = models.FloatField(_("temperature as sent"), null=True, blank=True)
    system_prompt = models.ForeignKey(
        SystemPrompt, models.PROTECT, "calls", verbose_name=_("system prompt"), null=True, blank=True
    )
    system_prompt_hash = models.CharField(_("system prompt hash"), max_length=64)
    registry_version = models.PositiveIntegerField(_("prompt version in Langfuse"), null=True, blank=True)
    format_instruction = models.TextField(_("format instruction"), blank=True)
    # Empty on a first try. The hash above covers neither instruction.
    retry_instruction = models.TextField(_("retry instruction"), blank=True)
    response_schema = models.JSONField(_("response schema"), null=True, blank=True)
    messages = models.JSONField(_("messages as sent"))
    tools = models.JSONField(_("tools offered"), default=list, blank=True)
    workarounds = models.JSONField(_("workarounds"), default=list, blank=True)
    reply = models.TextField(_("reply"), blank=True)
    tool_calls = models.JSONField(_("tools called"), default=list, blank=True)
    outcome = models.CharField(_("outcome"), max_length=20, choices=Outcome, default=Outcome.STARTED)
    error = models.TextField(_("error"), blank=True)
    http_status = models.PositiveSmallIntegerField(_("HTTP status of the error"), null=True, blank=True)
    input_tokens = models.PositiveIntegerField(_("input tokens"), null=True, blank=True)
    output_tokens = models.PositiveIntegerField(_("output tokens"), null=True, blank=True)
    latency_ms = models.PositiveIntegerField(_("latency (ms)"), null=True, blank=True)
    cost = models.DecimalField(_("cost (USD)"), max_digits=14, decimal_places=8, null=True, blank=True)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    # The reply's reasoning. It is stored only if it is sent back, in that call's messages.
    reply_state: dict[str, Any] | None = None

    class Meta:
        verbose_name = _("model call")
        verbose_name_plural = _("model calls")
        indexes = [models.Index(fields=["classroom", "created_at"])]

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} #{self.pk}"


class PromptPin(models.Model):
    """The wording that a study's calls get for one purpose, whatever is shipped or chosen later."""

    study = models.ForeignKey(Study, models.CASCADE, "prompt_pins")
    purpose = models.CharField(max_length=30)
    prompt = models.ForeignKey(SystemPrompt, models.PROTECT, "pins")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "purpose"], name="one_pin_per_purpose")]

    def __str__(self) -> str:
        return str(self.prompt)

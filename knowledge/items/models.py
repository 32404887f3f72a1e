from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.text.maths import shorten
from knowledge.curricula.models import MAX_LABEL_LENGTH, Concept, local_name

MAX_TEXT_LENGTH = 2000
MAX_UNIT_LENGTH = 20
SEPARATOR = "|"
PICTURE_FOLDER = "items/"


class ItemKind(models.TextChoices):
    CHOICE = "choice", pgettext_lazy("item kind", "choice")
    NUMBER = "number", pgettext_lazy("item kind", "number")
    FRACTION = "fraction", pgettext_lazy("item kind", "fraction")
    TEXT = "text", pgettext_lazy("item kind", "short text")


class AnswerForm(models.TextChoices):
    DECIMAL = "decimal", pgettext_lazy("answer form", "whole number or decimal")
    FRACTION = "fraction", pgettext_lazy("answer form", "fraction")
    SIMPLEST = "simplest", pgettext_lazy("answer form", "fraction in lowest terms")
    MIXED = "mixed", pgettext_lazy("answer form", "mixed number")
    IMPROPER = "improper", pgettext_lazy("answer form", "improper fraction")


class Item(models.Model):
    """A question, written by a teacher or made by its concept's generator."""

    concept = models.ForeignKey(Concept, models.PROTECT, related_name="items", verbose_name=_("concept"))
    owner = models.ForeignKey(
        "classroom.User", models.PROTECT, "items", verbose_name=_("owner"), null=True, blank=True
    )
    code = models.CharField(
        _("item id"),
        max_length=MAX_LABEL_LENGTH,
        blank=True,
        help_text=_("Optional. An upload with this id updates the item, even if the question is reworded."),
    )
    kind = models.CharField(_("kind of answer"), max_length=10, choices=ItemKind, default=ItemKind.NUMBER)
    question = models.TextField(pgettext_lazy("item", "question"), max_length=MAX_TEXT_LENGTH)
    choices = models.TextField(
        _("choices"), max_length=MAX_TEXT_LENGTH, blank=True, help_text=_("One per line.")
    )
    answer = models.CharField(
        _("right answer"),
        max_length=MAX_LABEL_LENGTH,
        help_text=_("For a choice, its number. For short text, put | between the answers that you accept."),
    )
    unit = models.CharField(_("unit"), max_length=MAX_UNIT_LENGTH, blank=True)
    form = models.CharField(
        _("required form"),
        max_length=10,
        choices=AnswerForm,
        blank=True,
        help_text=_("Without one, any equal value is right: 1/2, 2/4 and 0.5."),
    )
    solution = models.TextField(_("worked solution"), max_length=MAX_TEXT_LENGTH, blank=True)
    question_en = models.TextField(_("question in English"), max_length=MAX_TEXT_LENGTH, blank=True)
    choices_en = models.TextField(_("choices in English"), max_length=MAX_TEXT_LENGTH, blank=True)
    answer_en = models.CharField(_("short text in English"), max_length=MAX_LABEL_LENGTH, blank=True)
    unit_en = models.CharField(_("unit in English"), max_length=MAX_UNIT_LENGTH, blank=True)
    solution_en = models.TextField(_("worked solution in English"), max_length=MAX_TEXT_LENGTH, blank=True)
    hints = models.TextField(
        _("hints"), max_length=MAX_TEXT_LENGTH, blank=True, help_text=_("One per line, a step at a time.")
    )
    hints_en = models.TextField(_("hints in English"), max_length=MAX_TEXT_LENGTH, blank=True)
    picture = models.FileField(_("picture"), upload_to=PICTURE_FOLDER, blank=True)
    picture_text = models.CharField(_("what the picture shows"), max_length=300, blank=True)
    # Only a generator writes the next five, so pages can show its SVG as it is.
    figure = models.TextField(blank=True, editable=False)
    figure_en = models.TextField(blank=True, editable=False)
    column = models.CharField(max_length=MAX_LABEL_LENGTH, blank=True, editable=False)
    mistakes = models.JSONField(default=list, blank=True, editable=False)
    # A digest of the figure and the choices, which tell apart questions with the same words.
    variant = models.CharField(max_length=16, blank=True, editable=False)
    generator = models.SlugField(_("question generator"), blank=True, db_index=False, editable=False)
    is_retired = models.BooleanField(
        pgettext_lazy("item", "retired"),
        default=False,
        help_text=_("A retired item is no longer asked. Its answers are kept."),
    )

    class Meta:
        verbose_name = _("item")
        verbose_name_plural = _("items")
        constraints = [
            models.UniqueConstraint(
                fields=["concept", "question", "variant"],
                condition=~models.Q(generator=""),
                name="generated_once",
            )
        ]

    def __str__(self) -> str:
        return shorten(" ".join(self.local_question.split()), 78)

    @property
    def local_question(self) -> str:
        return local_name(self.question, self.question_en)

    @property
    def local_choices(self) -> list[str]:
        return local_name(self.choices, self.choices_en).splitlines()

    @property
    def local_solution(self) -> str:
        return local_name(self.solution, self.solution_en)

    @property
    def local_hints(self) -> list[str]:
        return local_name(self.hints, self.hints_en).splitlines()

    @property
    def local_figure(self) -> str:
        return local_name(self.figure, self.figure_en)

    @property
    def picture_url(self) -> str:
        return reverse("items:picture", args=[str(self.picture).removeprefix(PICTURE_FOLDER)])

    @property
    def local_unit(self) -> str:
        return local_name(self.unit, self.unit_en)

    @property
    def local_answer(self) -> str:
        """The right answer as a pupil is shown it: a choice's words, or a number with its unit."""
        if self.kind == ItemKind.CHOICE:
            return self.local_choices[int(self.answer) - 1]
        if self.kind == ItemKind.TEXT:
            return local_name(self.answer, self.answer_en).split(SEPARATOR)[0].strip()
        unit = self.local_unit
        return f"{self.answer} {unit}" if unit[:1].isascii() and unit[:1].isalpha() else self.answer + unit

from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

DEFAULT_CURRICULUM = "default"
STARTER_CURRICULUM = "starter"
MAX_NAME_LENGTH = 200
MAX_LABEL_LENGTH = 255
# What a person may say about a concept, besides its id.
CONCEPT_DETAILS = [
    "name", "name_en", "description", "grade", "semester", "unit", "unit_en", "standard", "generator",
]  # fmt: skip


def local_name(name: str, name_en: str) -> str:
    """The name to show in the active language."""
    return name_en if name_en and (get_language() or "").startswith("en") else name


class Curriculum(models.Model):
    """Owns its concepts, so that ids from two graphs never collide."""

    name = models.CharField(_("name"), max_length=MAX_NAME_LENGTH, unique=True)
    owner = models.ForeignKey(
        "classroom.User",
        models.PROTECT,
        "curricula",
        verbose_name=_("owner"),
        null=True,
        blank=True,
        help_text=_(
            "A curriculum with no owner is shared: every teacher can follow it, and none can change it."
        ),
    )

    class Meta:
        verbose_name = _("curriculum")
        verbose_name_plural = _("curricula")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Concept(models.Model):
    curriculum = models.ForeignKey(
        Curriculum, models.CASCADE, related_name="concepts", verbose_name=_("curriculum")
    )
    code = models.CharField(_("concept id"), max_length=MAX_LABEL_LENGTH)
    name = models.CharField(_("name"), max_length=MAX_LABEL_LENGTH)
    name_en = models.CharField(_("English name"), max_length=MAX_LABEL_LENGTH, blank=True)
    description = models.TextField(_("description"), blank=True)
    grade = models.CharField(_("school grade"), max_length=MAX_LABEL_LENGTH, blank=True)
    semester = models.CharField(_("semester"), max_length=MAX_LABEL_LENGTH, blank=True)
    unit = models.CharField(_("textbook unit"), max_length=MAX_LABEL_LENGTH, blank=True)
    unit_en = models.CharField(_("unit's English name"), max_length=MAX_LABEL_LENGTH, blank=True)
    standard = models.TextField(_("achievement standard"), blank=True)
    generator = models.SlugField(
        _("question generator"),
        blank=True,
        db_index=False,
        help_text=_("Makes new questions on this concept, with their answers and worked solutions."),
    )
    is_placeholder = models.BooleanField(
        _("not in the graph yet"),
        default=False,
        help_text=_("Answers named this concept before any graph did. A graph that lists it takes it over."),
    )
    # For a copy, the concept that it was first copied from.
    origin = models.ForeignKey("self", models.SET_NULL, "+", null=True, editable=False)

    class Meta:
        verbose_name = _("concept")
        verbose_name_plural = _("concepts")
        constraints = [
            models.UniqueConstraint(fields=["curriculum", "code"], name="concept_code_unique_in_curriculum")
        ]

    def __str__(self) -> str:
        return self.local_name

    @property
    def local_name(self) -> str:
        return local_name(self.name, self.name_en)

    @property
    def lineage(self) -> int:
        """Equal for a concept and all its copies, however they are renamed."""
        return self.origin_id or self.pk

    @property
    def is_bare_label(self) -> bool:
        """Whether this is a placeholder known only by one label, which may be an id or a name."""
        return self.is_placeholder and self.code == self.name


class Prerequisite(models.Model):
    """An edge: `prerequisite` is learned before `concept`. Real graphs have cycles, so they are allowed."""

    prerequisite = models.ForeignKey(
        Concept, models.CASCADE, related_name="edges_out", verbose_name=_("learned first")
    )
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="edges_in", verbose_name=_("concept"))

    class Meta:
        verbose_name = _("prerequisite")
        verbose_name_plural = _("prerequisites")
        constraints = [models.UniqueConstraint(fields=["prerequisite", "concept"], name="edge_unique")]

    def __str__(self) -> str:
        return f"{self.prerequisite} → {self.concept}"


class ClassroomCurriculum(models.Model):
    """The curriculum that a classroom follows. A classroom without this row follows `default`."""

    classroom = models.OneToOneField(
        "classroom.Classroom", models.CASCADE, related_name="curriculum_link", verbose_name=_("classroom")
    )
    curriculum = models.ForeignKey(
        Curriculum, models.PROTECT, related_name="classroom_links", verbose_name=_("curriculum")
    )

    class Meta:
        verbose_name = _("curriculum")
        verbose_name_plural = _("curricula")

    def __str__(self) -> str:
        return f"{self.classroom}: {self.curriculum}"


class FormerLabel(models.Model):
    """What a concept was called in a classroom's earlier curriculum, so that its old files still import."""

    classroom = models.ForeignKey("classroom.Classroom", models.CASCADE, related_name="former_labels")
    label = models.CharField(max_length=MAX_LABEL_LENGTH)
    concept = models.ForeignKey(Concept, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"{self.label} → {self.concept}"

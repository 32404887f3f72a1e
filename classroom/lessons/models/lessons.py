from typing import NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from classroom.people.models.classrooms import Classroom, Condition, User


class Phrase(NamedTuple):
    """Lesson wording in both languages. Records store the Korean; pages print their own language."""

    ko: str
    en: str = ""

    def __str__(self) -> str:
        return (self.en or self.ko) if get_language() == "en" else self.ko


class Course(models.Model):
    title_ko = models.CharField(_("title in Korean"), max_length=200)
    title_en = models.CharField(_("title in English"), max_length=200, blank=True)
    # Set only on the courses that ship with the product, which everyone can use and copy.
    slug = models.SlugField(blank=True, editable=False)
    owner = models.ForeignKey(User, models.PROTECT, "courses", verbose_name=_("owner"), null=True, blank=True)

    class Meta:
        verbose_name = _("course")
        verbose_name_plural = _("courses")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["slug"], condition=~Q(slug=""), name="course_slug")]

    def __str__(self) -> str:
        return str(Phrase(self.title_ko, self.title_en))


class Mode(models.TextChoices):
    LOOP = "loop", _("Loop: prompts pass the teacher's gate")
    JUDGE = "judge", _("Judge: one ungated question, compared with the teacher's")
    RETRACE = "retrace", _("Retrace: a team tags its own earlier prompts")
    PEER = "peer", _("Peer: teams return each other's prompts")
    TRANSFER = "transfer", _("Transfer: prompts are only stored")


class Lesson(models.Model):
    """One version of one period's activity. A version that a classroom has run never changes."""

    course = models.ForeignKey(Course, models.CASCADE, "lessons", verbose_name=_("course"))
    number = models.PositiveSmallIntegerField(_("number"), validators=[MinValueValidator(1)])
    version = models.PositiveSmallIntegerField(_("version"), default=1, editable=False)
    title_ko = models.CharField(_("title in Korean"), max_length=200)
    title_en = models.CharField(_("title in English"), max_length=200, blank=True)
    task_ko = models.TextField(_("task in Korean"), max_length=2000)
    task_en = models.TextField(_("task in English"), max_length=2000, blank=True)
    control_task_ko = models.TextField(
        _("task for control classrooms, in Korean"),
        max_length=2000,
        blank=True,
        help_text=_("Leave it empty to give both arms the same task."),
    )
    control_task_en = models.TextField(
        _("task for control classrooms, in English"), max_length=2000, blank=True
    )
    treatment_mode = models.CharField(
        _("mode in treatment classrooms"), max_length=10, choices=Mode, default=Mode.LOOP
    )
    control_mode = models.CharField(
        _("mode in control classrooms"), max_length=10, choices=Mode, default=Mode.LOOP
    )
    # Each of these three is a list of [Korean, English] pairs.
    tags = models.JSONField(_("tags"), default=list, blank=True)
    verdicts = models.JSONField(_("verdict labels"), default=list, blank=True)
    self_checks = models.JSONField(_("self-check lines"), default=list, blank=True)
    looks_back_at = models.PositiveSmallIntegerField(
        _("looks back at lesson"),
        null=True,
        blank=True,
        help_text=_("For retrace mode: the number of the lesson whose prompts are tagged."),
    )
    peer_return_count = models.PositiveSmallIntegerField(
        _("peer returns per team"), default=2, validators=[MinValueValidator(1), MaxValueValidator(5)]
    )
    answer_count = models.PositiveSmallIntegerField(
        _("number of answers"), default=1, validators=[MinValueValidator(1), MaxValueValidator(10)]
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("lesson")
        verbose_name_plural = _("lessons")
        ordering = ["course_id", "number", "version"]
        constraints = [models.UniqueConstraint(fields=["course", "number", "version"], name="lesson_version")]

    def __str__(self) -> str:
        return gettext("Lesson %(number)d: %(title)s") % {"number": self.number, "title": self.title}

    @property
    def title(self) -> Phrase:
        return Phrase(self.title_ko, self.title_en)

    @property
    def tag_phrases(self) -> list[Phrase]:
        return [Phrase(*tag) for tag in self.tags]

    @property
    def verdict_phrases(self) -> list[Phrase]:
        return [Phrase(*verdict) for verdict in self.verdicts]

    @property
    def self_check_phrases(self) -> list[Phrase]:
        return [Phrase(*line) for line in self.self_checks]

    def tags_named(self, korean_names: list[str]) -> list[Phrase]:
        return [tag for tag in self.tag_phrases if tag.ko in korean_names]

    def task_for(self, classroom: Classroom) -> Phrase:
        if classroom.condition == Condition.CONTROL and self.control_task_ko:
            return Phrase(self.control_task_ko, self.control_task_en)
        return Phrase(self.task_ko, self.task_en)

    def mode_for(self, classroom: Classroom) -> str:
        return self.treatment_mode if classroom.condition == Condition.TREATMENT else self.control_mode


class LessonRun(models.Model):
    """One classroom's time with one lesson version. It can be closed and opened again."""

    classroom = models.ForeignKey(Classroom, models.PROTECT, "runs", verbose_name=_("classroom"))
    lesson = models.ForeignKey(Lesson, models.PROTECT, "runs", verbose_name=_("lesson"))
    mode = models.CharField(_("mode"), max_length=10, choices=Mode)
    opened_at = models.DateTimeField(_("opened"), default=timezone.now)
    closed_at = models.DateTimeField(_("closed"), null=True, blank=True)

    class Meta:
        verbose_name = _("lesson run")
        verbose_name_plural = _("lesson runs")
        constraints = [
            models.UniqueConstraint(fields=["classroom", "lesson"], name="one_run_per_lesson"),
            models.UniqueConstraint(
                fields=["classroom"], condition=Q(closed_at=None), name="one_open_lesson"
            ),
        ]

    def __str__(self) -> str:
        return str(self.lesson)

    @property
    def task(self) -> Phrase:
        return self.lesson.task_for(self.classroom)

    def of_all_versions(self) -> QuerySet["LessonRun"]:
        """An edited lesson has a run for each version, but to the class it is still one lesson."""
        return LessonRun.objects.filter(
            classroom=self.classroom_id,
            lesson__course=self.lesson.course_id,
            lesson__number=self.lesson.number,
        )

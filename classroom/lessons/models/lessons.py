import re
from typing import NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from classroom.people.models.classrooms import Classroom, Condition, School, Team, User

# How a line of a list may begin. "1.5배" and "-3도" have no marker.
LIST_MARKER = re.compile(r"(?:\(?\d{1,2}[.)](?!\d)|[①-⑳•·]|[-*](?=\s))\s*")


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
    shared_with = models.ForeignKey(
        School, models.SET_NULL, "shared_courses", verbose_name=_("shared with"), null=True, blank=True
    )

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


class Style(models.TextChoices):
    """How the model takes part."""

    DIRECT = "direct", _("Answers directly")
    COACH = "coach", _("Coaches with questions")
    FEEDBACK = "feedback", _("Gives feedback on a draft, without rewriting it")
    # As in a study: the pupils' words must carry everything, and the ask-back guard checks the answer.
    PROMPT_ONLY = "prompt_only", _("Prompt practice: sees only the prompt, and never asks back")


class Gate(models.TextChoices):
    """Which messages wait for the teacher. One that screening has not cleared always does."""

    EVERY = "every", _("I read every message first")
    FIRST = "first", _("I read only the first message")
    SCREENING = "screening", _("Screening alone, while I watch")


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
    style = models.CharField(_("how the AI takes part"), max_length=20, choices=Style, default=Style.DIRECT)
    role = models.TextField(_("the AI's role"), max_length=300, blank=True)
    instructions = models.TextField(_("instructions for the AI"), max_length=3000, blank=True)
    # [Korean, English] pairs too. Pupils see these, and not the role or the instructions.
    rubric = models.JSONField(_("rubric"), default=list, blank=True)
    # Stays true if its `documents` are deleted, so that the model does not then answer unchecked.
    uses_documents = models.BooleanField(_("answers from documents"), default=False, editable=False)
    is_conversation = models.BooleanField(_("a conversation"), default=False)
    is_individual = models.BooleanField(_("for each learner"), default=False)
    gate = models.CharField(_("gate"), max_length=10, choices=Gate, default=Gate.EVERY)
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

    @property
    def rubric_phrases(self) -> list[Phrase]:
        return [Phrase(*line) for line in self.rubric]

    @property
    def has_own_flow(self) -> bool:
        """Whether it departs from teams sending single prompts, each through the gate."""
        return self.is_conversation or self.is_individual or self.gate != Gate.EVERY

    @property
    def suits_a_study(self) -> bool:
        """Whether it loses nothing where teams pass every prompt through the gate, and only that is sent."""
        is_briefed = bool(self.role or self.instructions or self.rubric or self.uses_documents)
        return self.style in {Style.DIRECT, Style.PROMPT_ONLY} and not (is_briefed or self.has_own_flow)

    @property
    def takes_questions(self) -> bool:
        """Whether pupils can ask about their draft, apart from sending it."""
        return self.style == Style.FEEDBACK and self.is_conversation

    def is_for(self, team: Team) -> bool:
        return self.is_individual == team.is_solo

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
    # The lesson's at first. She can change it while she teaches.
    gate = models.CharField(_("gate"), max_length=10, choices=Gate, default=Gate.EVERY)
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

    @property
    def is_prompt_only(self) -> bool:
        """A study's model is sent what the protocol froze and nothing more, whatever the lesson's style."""
        return self.lesson.style == Style.PROMPT_ONLY or self.classroom.study_id is not None

    @property
    def takes_turns(self) -> bool:
        """Whether a message must wait for the last one's answer: it builds on it, or nobody else paces it."""
        return self.lesson.is_conversation or self.gate != Gate.EVERY

    def of_all_versions(self) -> QuerySet["LessonRun"]:
        """An edited lesson has a run for each version, but to the class it is still one lesson."""
        return LessonRun.objects.filter(
            classroom=self.classroom_id,
            lesson__course=self.lesson.course_id,
            lesson__number=self.lesson.number,
        )

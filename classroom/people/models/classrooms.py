from datetime import date, datetime, time
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.people.natural_order import NaturalKeyField

MAX_GRADE = 12


class School(models.Model):
    name = models.CharField(_("name"), max_length=100, unique=True)

    class Meta:
        verbose_name = _("school")
        verbose_name_plural = _("schools")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class User(AbstractUser):
    """An adult with an account. Staff are teachers; a superuser is an administrator."""

    school = models.ForeignKey(School, models.PROTECT, verbose_name=_("school"), null=True, blank=True)

    class Meta:
        verbose_name = _("teacher")
        verbose_name_plural = _("teachers")
        ordering = ["username"]


class Study(models.Model):
    name = models.CharField(_("name"), max_length=200, unique=True)
    description = models.TextField(_("description"), blank=True)
    researchers = models.ManyToManyField(User, "studies", verbose_name=_("researchers"), blank=True)
    # Accounts without staff status: the admin would tell a coder which arm a text came from.
    coders = models.ManyToManyField(User, "coded_studies", verbose_name=_("coders"), blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("study")
        verbose_name_plural = _("studies")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Condition(models.TextChoices):
    TREATMENT = "treatment", _("Treatment")
    CONTROL = "control", _("Control")


def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones())]


def default_time_zone() -> str:
    return settings.TIME_ZONE


class Classroom(models.Model):
    name = models.CharField(_("name"), max_length=100)
    school = models.ForeignKey(School, models.PROTECT, verbose_name=_("school"), null=True, blank=True)
    grade = models.PositiveSmallIntegerField(
        _("school grade"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_GRADE)],
        help_text=_("Its units are offered first, and new learners are placed in it or the grade below."),
    )
    teachers = models.ManyToManyField(User, "classrooms", verbose_name=_("teachers"), blank=True)
    study = models.ForeignKey(
        Study, models.PROTECT, "classrooms", verbose_name=_("study"), null=True, blank=True
    )
    condition = models.CharField(
        pgettext_lazy("study arm", "condition"),
        max_length=10,
        choices=Condition,
        default=Condition.TREATMENT,
        help_text=_("In a control classroom the teacher can pass or block a prompt, but not return it."),
    )
    is_rehearsal = models.BooleanField(
        _("rehearsal"), default=False, help_text=_("Marks this classroom's records as a trial run.")
    )
    # Set by a recorded allocation, after which only another one can change the arm.
    allocated_at = models.DateTimeField(null=True, blank=True, editable=False)
    language = models.CharField(
        _("language"),
        max_length=2,
        choices=settings.LANGUAGES,
        default="ko",
        help_text=_("The language in which feedback is written."),
    )
    time_zone = models.CharField(
        _("time zone"), max_length=64, choices=time_zone_choices, default=default_time_zone
    )
    grace_seconds = models.PositiveSmallIntegerField(
        _("seconds to take a decision back"), default=4, validators=[MaxValueValidator(30)]
    )
    is_paused = models.BooleanField(_("screens paused"), default=False, editable=False)
    cards_printed_for = models.CharField(
        _("address on the printed cards"), max_length=300, blank=True, editable=False
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("classroom")
        verbose_name_plural = _("classrooms")
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["school", "name"], name="classroom_name_in_school"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(school=None), name="classroom_name_without_school"
            ),
            models.CheckConstraint(
                condition=Q(condition__in=Condition.values), name="classroom_known_condition"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def topic(self) -> str:
        return f"classroom.{self.pk}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def allows_returns(self) -> bool:
        return self.condition == Condition.TREATMENT

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    def start_of_today(self) -> datetime:
        return datetime.combine(self.today(), time.min, self.zone)


class NumberedTeams(models.Manager["Team"]):
    def get_queryset(self) -> models.QuerySet["Team"]:
        return super().get_queryset().filter(learner=None)


class Team(models.Model):
    """Who writes in a lesson: a numbered group, or one learner working solo.

    A solo team has no number, card or members, and `objects` and `classroom.teams` leave it out.
    """

    classroom = models.ForeignKey(Classroom, models.PROTECT, "teams", verbose_name=_("classroom"))
    number = models.PositiveSmallIntegerField(_("number"), null=True)
    learner = models.OneToOneField(
        "Learner", models.PROTECT, related_name="solo_team", null=True, blank=True, editable=False
    )

    objects = NumberedTeams()
    with_solo = models.Manager["Team"]()

    class Meta:
        verbose_name = _("team")
        verbose_name_plural = _("teams")
        ordering = ["classroom_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["classroom", "number"], name="team_number_in_classroom"),
            models.CheckConstraint(
                condition=Q(number=None, learner__isnull=False) | Q(number__isnull=False, learner=None),
                name="team_is_numbered_or_solo",
            ),
        ]

    def __str__(self) -> str:
        return str(self.learner or gettext("Team %(number)d") % {"number": self.number})

    @property
    def is_solo(self) -> bool:
        return self.learner_id is not None

    @property
    def writer(self) -> "Team | Learner":
        """Whose words these are, in the log and in alerts, and whose card signs in."""
        return self.learner or self

    @property
    def key(self) -> str:
        """Tells it from the classroom's other teams, in a page's ids."""
        return f"solo-{self.learner_id}" if self.is_solo else str(self.number)

    @property
    def topic(self) -> str:
        return f"team.{self.pk}"


class Learner(models.Model):
    """One pupil, known only by a code. The code identifies; the card's secret signs in."""

    classroom = models.ForeignKey(Classroom, models.PROTECT, "learners", verbose_name=_("classroom"))
    code = models.CharField(_("code"), max_length=64)
    # Order and compare learners by this, not by `code`, which puts 10 before 2.
    sort_key = NaturalKeyField(of="code", default=b"")

    class Meta:
        verbose_name = _("learner")
        verbose_name_plural = _("learners")
        ordering = ["classroom_id", "sort_key"]
        constraints = [
            models.UniqueConstraint(fields=["classroom", "code"], name="learner_code_in_classroom")
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def topic(self) -> str:
        return f"learner.{self.pk}"


class Membership(models.Model):
    """A learner's time in a team, from `started_at` up to but not including `ended_at`."""

    learner = models.ForeignKey(Learner, models.PROTECT, "memberships", verbose_name=_("learner"))
    team = models.ForeignKey(Team, models.PROTECT, "memberships", verbose_name=_("team"))
    started_at = models.DateTimeField(editable=False)
    ended_at = models.DateTimeField(null=True, blank=True, editable=False)
    # The classroom's dates at those moments, for people to read. Its time zone may have changed since.
    starts_on = models.DateField(_("from"))
    ends_on = models.DateField(_("until"), null=True, blank=True)

    class Meta:
        verbose_name = _("team membership")
        verbose_name_plural = _("team memberships")
        ordering = ["started_at", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["learner"], condition=Q(ends_on=None), name="one_team_at_a_time"),
            models.CheckConstraint(
                condition=Q(ends_on__gte=F("starts_on")), name="membership_ends_after_start"
            ),
            models.CheckConstraint(
                condition=Q(ends_on=None, ended_at=None)
                | Q(ends_on__isnull=False, ended_at__isnull=False, ended_at__gte=F("started_at")),
                name="membership_ends_at_a_moment",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.learner} · {self.team}"

    def covers(self, moment: datetime) -> bool:
        return self.started_at <= moment and (self.ended_at is None or moment < self.ended_at)

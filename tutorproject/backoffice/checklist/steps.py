"""Steps are ticked by what the database holds, so work done on any other page counts too."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from agents.calls.connection.trial import last_report
from agents.calls.endpoints import has_a_model, servers_connection
from classroom.models import User
from classroom.people.access import classrooms_of
from tutorproject.server.first_run import has_first_password


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    is_done: bool

    @property
    def template(self) -> str:
        return f"tutorproject/backoffice/checklist/steps/{self.name}.html"


@dataclass(frozen=True)
class Checklist:
    steps: list[Step]

    @property
    def done_count(self) -> int:
        return sum(step.is_done for step in self.steps)

    @property
    def next_step(self) -> Step | None:
        return next((step for step in self.steps if not step.is_done), None)


def checklist_for(user: User) -> Checklist:
    rooms = classrooms_of(user)
    password = Step("password", _("Choose your own password"), not has_first_password(user))
    classroom = Step("classroom", _("Create a classroom"), rooms.exists())
    cards = Step("cards", _("Print the sign-in cards"), rooms.exclude(cards_printed_for="").exists())
    desk = Step("desk", _("Open a lesson at the live desk"), rooms.filter(runs__isnull=False).exists())
    if not user.is_superuser:
        return Checklist([password, classroom, cards, desk])

    # An administrator who teaches by herself needs no second account.
    has_teacher = User.objects.filter(is_superuser=False).exists() or user.classrooms.exists()
    report = last_report(servers_connection()) if has_a_model() else None
    teachers = Step("teachers", _("Create teachers"), has_teacher)
    model = Step("model", _("Connect and test a model"), report is not None and report.has_answered)
    return Checklist([password, teachers, classroom, cards, model, desk])

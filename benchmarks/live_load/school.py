"""The simulated school in the database: made before the lesson, and read back after it."""

import re
from collections import Counter
from dataclasses import dataclass

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.test import Client

from classroom.events import first_broken_link
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Classroom, Condition, Lesson, PromptVersion, Team, User
from classroom.people.access import CARD_SESSION_KEY
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom
from live_load.texts import MARK, new_mark, prompt_with
from tutorproject.demo.gate import REASON, VAGUE


@dataclass(frozen=True)
class Room:
    desk_path: str
    teacher_cookies: dict[str, str]
    teams: list[Team]
    # The mark of the prompt with which a team is already waiting, by its number.
    waiting: dict[int, str]


@transaction.atomic
def seed_room(number: int, *, half_waiting: bool) -> Room:
    """A classroom in mid-lesson: every team has had one prompt returned."""
    teacher = User.objects.create_user(f"teacher{number}", is_staff=True)
    classroom = create_classroom(
        f"simulated {number}", teachers=[teacher], condition=Condition.TREATMENT, grace_seconds=0
    )
    lesson = Lesson.objects.filter(course__slug="leftovers", number=3).latest("version")
    run = open_lesson(classroom, lesson, by=teacher)
    teams = list(classroom.teams.all())
    for team in teams:
        review_prompt(submit_prompt(team, run, VAGUE), "return", by=teacher, tags=["상황"], reason=REASON)
    waiting = {team.number: new_mark() for team in teams[::2] if half_waiting}
    for team_number, mark in waiting.items():
        submit_prompt(teams[team_number - 1], run, prompt_with(mark))
    client = Client()
    client.force_login(teacher, backend="django.contrib.auth.backends.ModelBackend")
    cookies = {name: morsel.value for name, morsel in client.cookies.items()}
    return Room(f"/admin/desk/{classroom.pk}/", cookies, teams, waiting)


def sign_in(team: Team) -> dict[str, str]:
    """The cookies of one more device that has scanned the team's card."""
    session = SessionStore()
    session[CARD_SESSION_KEY] = current_card(team).pk
    session.create()
    return {settings.SESSION_COOKIE_NAME: session.session_key}


@dataclass(frozen=True)
class Record:
    # By a change's kind and mark. Each is stamped inside its transaction, so the commit counts as delay.
    took_effect: dict[tuple[str, str], float]
    copies: Counter[str]
    broken_chains: int


def read_record() -> Record:
    moments, copies = {}, Counter[str]()
    for prompt in PromptVersion.objects.select_related("answer").prefetch_related("reviews"):
        for mark in re.findall(MARK, prompt.text):
            copies[mark] += 1
            moments["submit", mark] = prompt.created_at
            if review := prompt.review:
                moments[review.decision, mark] = review.effective_at
            if hasattr(prompt, "answer") and prompt.answer.finished_at:
                moments["answer", mark] = prompt.answer.finished_at
    broken = sum(first_broken_link(classroom) is not None for classroom in Classroom.objects.all())
    return Record({key: moment.timestamp() for key, moment in moments.items()}, copies, broken)

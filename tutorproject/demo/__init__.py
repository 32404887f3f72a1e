"""A simulated school. Its prompts are model-written, and its answers are drawn at random."""

from django.db import transaction

from agents.calls.profiles import default_profile
from agents.feedback.actions import request_feedback_for
from classroom.models import Classroom, Condition, School, User
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import add_learners, create_classroom
from core.errors import Refusal
from tutorproject.demo.gate import play_lesson
from tutorproject.demo.library import stock_library
from tutorproject.demo.practice import simulate_practice
from tutorproject.demo.screening import take_as_clear
from tutorproject.server.first_run import ADMINISTRATOR, generated_password

SCHOOL = "가상초등학교 (simulated)"
CLASSROOMS = [("5-1", Condition.TREATMENT, "teacher"), ("5-2", Condition.CONTROL, "teacher2")]
LEARNERS_PER_CLASSROOM = 24


@transaction.atomic
def seed_once() -> None:
    if School.objects.filter(name=SCHOOL).exists():
        return
    if Classroom.objects.exists() or User.objects.exclude(username=ADMINISTRATOR).exists():
        raise Refusal("This data folder holds a real school; give the demo another TUTORGATE_HOME.")

    school = School.objects.create(name=SCHOOL)
    if not User.objects.exists():
        User.objects.create_superuser(ADMINISTRATOR, password=generated_password(ADMINISTRATOR))
    for seed, (name, condition, username) in enumerate(CLASSROOMS):
        teacher = User.objects.create_user(
            username, password=generated_password(username), is_staff=True, school=school
        )
        classroom = create_classroom(
            name, school=school, teachers=[teacher], condition=condition, is_rehearsal=True
        )
        learners = add_learners(classroom, LEARNERS_PER_CLASSROOM, by=teacher)
        simulate_practice(classroom, learners, teacher, seed=seed)
        if default_profile().is_placeholder:  # Free of charge.
            request_feedback_for(learners[:1], by=teacher)
        play_lesson(classroom, teacher)
    take_as_clear(Classroom.objects.all())
    stock_library(Classroom.objects.all(), owner=User.objects.get(username=CLASSROOMS[0][2]))


def sign_ins() -> list[tuple[str, str]]:
    rows = [("Administrator", f"{ADMINISTRATOR} / {generated_password(ADMINISTRATOR)}")]
    classrooms = Classroom.objects.filter(school__name=SCHOOL).order_by("pk")
    for classroom, (_name, condition, username) in zip(classrooms, CLASSROOMS, strict=False):
        rows.append((f"Teacher of {classroom} ({condition})", f"{username} / {generated_password(username)}"))
        rows += [(f"  {team} code", current_card(team).printed_code) for team in classroom.teams.all()[:2]]
        rows += [
            ("  Learner code", current_card(learner).printed_code) for learner in classroom.learners.all()[:1]
        ]
    return rows

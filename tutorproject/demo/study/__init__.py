"""A small simulated study, in classrooms of its own. Every text is model-written, and no model is called."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import transaction

from classroom.models import Classroom, Lesson, School, Study, User
from classroom.people.actions.classrooms import add_learners, create_classroom
from research.consent.actions.decisions import record_consent
from research.protocol.actions import draft_lessons, draft_model, freeze, randomise
from tutorproject.demo.screening import take_as_clear
from tutorproject.demo.study import coding, lessons
from tutorproject.server.first_run import generated_password

NAME = "프롬프트 되돌림 연구 (simulated)"
SCHOOL = "가상연구초등학교 (simulated)"
CLASSROOMS = [f"6-{number} (simulated)" for number in range(1, 5)]
TEACHER = "simulated-teacher"
SIGN_INS = {"researcher": "Researcher", "coder1": "First coder", "coder2": "Second coder"}


@transaction.atomic
def seed_study_once() -> None:
    """A demo folder from before there was a study gets one too, unless a visitor took one of its names."""
    if (
        School.objects.filter(name=SCHOOL).exists()
        or Study.objects.filter(name=NAME).exists()
        or User.objects.filter(username__in=[*SIGN_INS, TEACHER]).exists()
    ):
        return
    _simulate(_account("researcher", is_staff=True), [_account("coder1"), _account("coder2")])


def study_sign_ins() -> list[tuple[str, str]]:
    if not Study.objects.filter(name=NAME).exists():
        return []
    return [
        (f"{role} of the simulated study", f"{username} / {generated_password(username)}")
        for username, role in SIGN_INS.items()
    ]


def _account(username: str, *, is_staff: bool = False) -> User:
    """Few hash iterations suffice for 80 random bits, and Django upgrades the hash at the first sign-in."""
    hasher = PBKDF2PasswordHasher()
    password = hasher.encode(generated_password(username), hasher.salt(), iterations=10_000)
    return User.objects.create(username=username, password=password, is_staff=is_staff)


def _simulate(researcher: User, coders: list[User]) -> None:
    study = Study.objects.create(name=NAME, description="Simulated: no pupil, coder or model took part.")
    study.researchers.add(researcher)
    study.coders.add(*coders)
    school = School.objects.create(name=SCHOOL)
    teacher = User.objects.create_user(TEACHER, is_staff=True, school=school)
    for name in CLASSROOMS:
        _enrol(study, school, name, teacher)

    course = Lesson.objects.filter(course__slug="leftovers")
    taught = [course.filter(number=number).latest("version") for number in lessons.EXCHANGES]
    draft_model(study, provider="openai", model_id=lessons.MODEL)
    draft_lessons(study, taught)
    freeze(study, by=researcher)
    randomise(study, by=researcher, seed="demo")

    classrooms = list(Classroom.objects.filter(study=study))
    coding.give_test(study, classrooms, "pre", teacher)
    lessons.teach(classrooms, taught, teacher)
    coding.give_test(study, classrooms, "post", teacher)
    take_as_clear(classrooms)
    coding.code_texts(study, researcher, coders)


def _enrol(study: Study, school: School, name: str, teacher: User) -> None:
    classroom = create_classroom(
        name, school=school, teachers=[teacher], team_count=2, study=study, grace_seconds=0
    )
    for learner in add_learners(classroom, 2, by=teacher):
        record_consent(learner, "given", by=teacher)

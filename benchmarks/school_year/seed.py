"""One classroom's simulated year, through the real actions. Texts are model-written; no model is called."""

import random
from dataclasses import dataclass

from agents.assistant.actions.conversations import ask, start_thread
from agents.feedback.actions import request_feedback
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions import activities, peers
from classroom.lessons.actions.demonstrations import ask_demonstration
from classroom.lessons.actions.lessons import copy_course
from classroom.lessons.actions.runs import close_lesson, open_lesson
from classroom.lessons.selectors.work import prompts_looked_back_at, work_of
from classroom.models import (
    Alert,
    Answer,
    Classroom,
    Course,
    Lesson,
    LessonRun,
    Mode,
    PeerReturn,
    School,
    User,
)
from classroom.people.actions.classrooms import add_learners, create_classroom
from classroom.safety.actions.flags import acknowledge_alert, alert_teacher
from core.jobs.inline import finishing_jobs
from knowledge.library.models import Library
from knowledge.models import STARTER_CURRICULUM, Concept
from tracing.attempts.actions.imports import import_attempts
from tutorproject.demo.gate import REASON, REVISED, VAGUE
from tutorproject.demo.library import stock_library

ADMINISTRATOR, TEACHER = "administrator", "teacher"
ATTEMPTS_PER_CONCEPT = 4


@dataclass(frozen=True)
class Year:
    """A classroom's year. The defaults give 5,000 attempts."""

    learners: int = 25
    teams: int = 6
    concepts: int = 50
    terms: int = 3


def set_up_district(year: Year) -> tuple[list[Course], Library]:
    """What every classroom shares: a course for each term, and a library."""
    administrator = User.objects.create_superuser(ADMINISTRATOR)
    shipped = Course.objects.get(slug="leftovers")
    courses = [copy_course(shipped, by=administrator) for _ in range(year.terms)]
    Course.objects.update(owner=None)
    return courses, stock_library([], owner=administrator)


def teach_year(year: Year, courses: list[Course], library: Library) -> Classroom:
    school = School.objects.create(name="Simulated school")
    teacher = User.objects.create_user(TEACHER, is_staff=True, school=school)
    classroom = create_classroom(
        "5-1", school=school, teachers=[teacher], team_count=year.teams, grace_seconds=0
    )
    add_learners(classroom, year.learners, by=teacher)
    library.classrooms.add(classroom)
    with finishing_jobs():
        _import_answers(classroom, year.concepts)
    for course in courses:
        for lesson in course.lessons.all():
            _teach(classroom, lesson, teacher)
        with finishing_jobs():
            for learner in classroom.learners.all():
                request_feedback(learner, by=teacher)
            for team in classroom.teams.all():
                ask(start_thread(library, team=team), "적금 금리는 얼마예요?")
        alert_teacher(team, team.prompts.latest("pk"))
        acknowledge_alert(Alert.objects.latest("pk"), by=teacher)
    return classroom


def _import_answers(classroom: Classroom, concept_count: int) -> None:
    chance = random.Random(0)
    concepts = Concept.objects.filter(curriculum__name=STARTER_CURRICULUM).order_by("code")[:concept_count]
    abilities = {learner.code: chance.uniform(0.3, 0.9) for learner in classroom.learners.all()}
    rows = [
        f"{code},{concept.code},{chance.random() < ability:d}"
        for concept in concepts
        for code, ability in abilities.items()
        for _ in range(ATTEMPTS_PER_CONCEPT)
    ]
    import_attempts(
        "\n".join(["student,skill,correct", *rows]).encode(),
        classroom_name=classroom.name,
        curriculum_name=STARTER_CURRICULUM,
        file_name="simulated-answers.csv",
    )


def _teach(classroom: Classroom, lesson: Lesson, teacher: User) -> None:
    run = open_lesson(classroom, lesson, by=teacher)
    tags = [tag[0] for tag in lesson.tags[:1]]
    if run.mode != Mode.RETRACE:
        with finishing_jobs():
            _write_prompts(run, tags, teacher)
    if run.mode == Mode.PEER:
        peers.deal_prompts(run, by=teacher)
        for dealt in PeerReturn.objects.filter(submission__run=run):
            peers.return_to_peer(dealt.submission.team, dealt, tags=tags, reason=REASON)
    for team in classroom.teams.all():
        if run.mode == Mode.JUDGE:
            answer = Answer.objects.get(run=run, prompt__team=team)
            activities.judge_option(team, answer, 1, verdict=lesson.verdict_phrases[0].ko, reason=REASON)
        for prompt in prompts_looked_back_at(run).filter(team=team):
            activities.tag_own_prompt(team, run, prompt, tags)
        if work_of(team, run).reflection_subject:
            activities.write_reflection(team, run, REASON)
    close_lesson(classroom, by=teacher)


def _write_prompts(run: LessonRun, tags: list[str], teacher: User) -> None:
    if run.mode == Mode.JUDGE:
        ask_demonstration(run, VAGUE, by=teacher)
    for team in run.classroom.teams.all():
        prompt = submit_prompt(team, run, VAGUE)
        if run.mode == Mode.LOOP:
            review_prompt(prompt, "return", by=teacher, tags=tags, reason=REASON)
            review_prompt(submit_prompt(team, run, REVISED), "pass", by=teacher)

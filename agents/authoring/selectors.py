"""What the editor shows beside its form."""

from typing import NamedTuple

from django.db.models import F, Max
from django.utils.translation import gettext as _

from agents.answers.briefs import brief_for
from agents.answers.grounded import sentences
from agents.answers.options import structured_instruction
from agents.answers.questions import Question
from agents.calls.profiles import default_profile, set_up_problem
from agents.calls.system_prompts import current_system_prompt
from agents.models import Purpose
from classroom.lessons.selectors.runs import is_any_lesson_open, open_run
from classroom.models import Classroom, Course, Lesson, LessonRun, Mode, User
from classroom.people.access import classrooms_of
from classroom.people.study_rules import require_in_protocol
from core.errors import Refusal

MOST_CLASSROOMS_OFFERED = 12


class Told(NamedTuple):
    """The model's system message, in order. Only the brief is the teacher's to change."""

    rules: str
    brief: str
    format_instruction: str


class Opening(NamedTuple):
    classroom: Classroom
    run: LessonRun | None
    closes_a_lesson: bool
    obstacle: str


def usual_course_of(user: User) -> Course | None:
    """The one of her own that she last added a lesson to."""
    courses = user.courses.annotate(written_at=Max("lessons__created_at"))
    return courses.order_by(F("written_at").desc(nulls_last=True), "-pk").first()


def next_number_in(course: Course | None) -> int:
    return course.lessons.aggregate(last=Max("number", default=0))["last"] + 1 if course else 1


def uses_the_model(lesson: Lesson) -> bool:
    return lesson.treatment_mode in {Mode.LOOP, Mode.JUDGE}


def told_in(lesson: Lesson) -> Told | None:
    if not uses_the_model(lesson):
        return None
    question = Question(lesson, "")
    how_many = structured_instruction(lesson.answer_count) if lesson.answer_count > 1 else ""
    if question.is_prompt_only:
        return Told(current_system_prompt(Purpose.LESSON_ANSWER).text, "", how_many)
    form = sentences.INSTRUCTION if lesson.uses_documents else how_many
    return Told(current_system_prompt(Purpose.OWN_LESSON).text, brief_for(lesson, question.task), form)


def obstacle_to_drafting() -> str | None:
    profile = default_profile()
    if profile.is_placeholder:
        return _("No model is connected, so the AI cannot write a draft. An administrator can connect one.")
    return set_up_problem(profile, None)


def openings_for(lesson: Lesson, user: User) -> list[Opening]:
    """Her classrooms. An administrator who teaches none gets the school's."""
    classrooms = user.classrooms.all() or classrooms_of(user)[:MOST_CLASSROOMS_OFFERED]
    return [
        Opening(each, open_run(each), is_any_lesson_open(each), _obstacle_to_opening(lesson, each))
        for each in classrooms
    ]


def _obstacle_to_opening(lesson: Lesson, classroom: Classroom) -> str:
    try:
        require_in_protocol(classroom, lesson)
    except Refusal as refusal:
        return str(refusal)
    return ""

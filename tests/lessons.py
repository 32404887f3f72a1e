"""A teacher's own course and lessons."""

import pytest

from classroom.lessons.actions.lessons import save_lesson
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Course, Lesson


@pytest.fixture
def own_course(teacher):
    return Course.objects.create(title_ko="설득하는 글", owner=teacher)


@pytest.fixture
def own_lesson(own_course, teacher):
    """Write the course's next lesson, with these fields."""

    def write(documents=(), **fields):
        fields = {"title_ko": "주장과 근거", "task_ko": "학교에 바라는 것을 근거를 들어 써요.", **fields}
        lesson = Lesson(course=own_course, number=own_course.lessons.count() + 1, **fields)
        save_lesson(lesson, by=teacher, document_ids=[each.pk for each in documents])
        return lesson

    return write


@pytest.fixture
def own_run(own_lesson, classroom, teacher):
    """Write such a lesson and open it."""
    return lambda **fields: open_lesson(classroom, own_lesson(**fields), by=teacher)

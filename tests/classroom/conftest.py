import pytest

from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Lesson


@pytest.fixture
def prompt(team, run):
    return submit_prompt(team, run, "잔반 줄이는 법 알려 줘")


@pytest.fixture
def post_prompt(client_for, team, run):
    device = client_for(team)

    def post(text="Help us", **fields):
        return device.post(
            f"/team/lessons/{run.pk}/prompts/", {"text": text, **fields}, HTTP_ACCEPT="application/json"
        )

    return post


@pytest.fixture
def post_review(client_for, teacher, classroom):
    phone = client_for(teacher)

    def post(prompt, decision, **fields):
        url = f"/admin/desk/{classroom.pk}/prompts/{prompt.pk}/review/"
        return phone.post(url, {"decision": decision, **fields}, HTTP_ACCEPT="application/json")

    return post


@pytest.fixture
def teach(classroom, teacher):
    """Open a lesson of the shipped course, by its number."""
    lessons = Lesson.objects.filter(course__slug="leftovers")
    return lambda number: open_lesson(classroom, lessons.get(number=number), by=teacher)


@pytest.fixture
def teams(classroom):
    return list(classroom.teams.all())

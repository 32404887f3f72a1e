import pytest

from classroom.models import Team
from classroom.people.actions.classrooms import ensure_learners


@pytest.fixture
def phone(client_for, teacher):
    return client_for(teacher)


@pytest.fixture
def desk(classroom):
    return f"/admin/desk/{classroom.pk}/"


@pytest.fixture
def solo(own_run, classroom):
    """Open a lesson for each of the learners S1, S2 and so on. Gives its run and their solo teams."""

    def open_for(count=3, **fields):
        ensure_learners(classroom, [f"S{number}" for number in range(count, 0, -1)])
        run = own_run(is_individual=True, **{"is_conversation": True, **fields})
        return run, list(Team.with_solo.exclude(learner=None).order_by("learner__sort_key"))

    return open_for

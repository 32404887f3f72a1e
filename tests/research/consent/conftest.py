import pytest

from classroom.people.actions.classrooms import create_classroom, ensure_learners, move_learner
from research.consent.actions.decisions import record_consent


@pytest.fixture
def classroom(school, teacher, study):
    return create_classroom("5-1", school=school, teachers=[teacher], grace_seconds=0, study=study)


@pytest.fixture
def teams(classroom):
    return list(classroom.teams.all())


@pytest.fixture
def learners(classroom, teams):
    """LA and LB are team 1; LC is team 2."""
    learners = ensure_learners(classroom, ["LA", "LB", "LC"])
    for code, team in [("LA", teams[0]), ("LB", teams[0]), ("LC", teams[1])]:
        move_learner(learners[code], team, by=None)
    return list(learners.values())


@pytest.fixture
def consenting(learners, teacher):
    for learner in learners:
        record_consent(learner, "given", by=teacher)
    return learners

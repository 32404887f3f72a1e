import pytest

from classroom.models import Study, User


@pytest.fixture
def researcher(db):
    return User.objects.create_user("researcher", is_staff=True)


@pytest.fixture
def study(researcher):
    study = Study.objects.create(name="Returning prompts")
    study.researchers.add(researcher)
    return study

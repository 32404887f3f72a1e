from dataclasses import replace

import pytest
from django.conf import settings as django_settings
from django.core.cache import cache
from django.test import Client
from django.utils import translation

from agents.calls.connection import store
from classroom.gate.triggers import drop_triggers
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Lesson, School, User
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom
from classroom.safety import screening
from core.language import Model, Role
from core.processes.commands import ProductCommand
from tests.hub_server import HubServer
from tests.model_server import ModelServer
from tests.stand_in.screening_stand_in import StandIn
from tutorproject.server.environment import stored_secret_key

pytest_plugins = [
    "tests.courses",
    "tests.database",
    "tests.homes",
    "tests.lessons",
    "tests.selection",
    "tests.services",
]
HOME = django_settings.TUTORGATE_HOME


@pytest.fixture(autouse=True)
def _clean_process_state():
    yield
    cache.clear()
    translation.deactivate()
    (HOME / store.FILE).unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def screener(monkeypatch):
    """Teach it a phrase with `screener.distress.append(…)`, or set `screener.is_away`."""
    stand_in = StandIn()
    stand_in.install(monkeypatch.setattr)
    return stand_in


@pytest.fixture
def committing_db(transactional_db):
    """For tests whose threads must see each other's commits. Use it instead of `transactional_db`."""
    yield
    drop_triggers()  # They would refuse the flush, which installs them again.


@pytest.fixture
def school(db):
    return School.objects.create(name="Hanbit Primary")


@pytest.fixture
def teacher(school):
    return User.objects.create_user("teacher", is_staff=True, school=school)


@pytest.fixture
def outsider(db):
    """A teacher who has nothing to do with `classroom`."""
    return User.objects.create_user("outsider", is_staff=True)


@pytest.fixture
def administrator(db):
    return User.objects.create_superuser("administrator")


@pytest.fixture
def classroom(school, teacher):
    return create_classroom("5-1", school=school, teachers=[teacher], grace_seconds=0)


@pytest.fixture
def team(classroom):
    return classroom.teams.get(number=1)


@pytest.fixture
def client_for():
    """A browser signed in as a teacher, a team or a learner."""

    def sign_in(who):
        client = Client()
        if isinstance(who, User):
            client.force_login(who, backend="django.contrib.auth.backends.ModelBackend")
        else:
            client.get(f"/join/{current_card(who).token}/")
        return client

    return sign_in


@pytest.fixture
def lesson(db):
    return Lesson.objects.get(course__slug="open-practice")


@pytest.fixture
def run(classroom, lesson, teacher):
    return open_lesson(classroom, lesson, by=teacher)


@pytest.fixture(scope="session")
def _real_reading_models(_migrated):
    """With the secret of the tests' data folders, so that all workers and servers share a reading process."""
    models = {role: Model.named("", role, django_settings.READING_MODELS_FOLDER) for role in Role}
    real = replace(django_settings.READING_MODELS, models=models, secret=stored_secret_key(_migrated))
    ProductCommand().fetch_reading_models(*Role, models=real)
    return real


@pytest.fixture
def reading_models(_real_reading_models, settings, monkeypatch):
    """The real default models, fetched once into the user's cache.

    Its value holds the variables that switch them on elsewhere too: `Server(home, **reading_models)`.
    """
    settings.READING_MODELS = _real_reading_models
    # The test's own transaction holds nobody up, so screening can wait for the models to load.
    monkeypatch.setattr(screening, "TRANSACTION_WAIT_SECONDS", screening.LONG_WAIT_SECONDS)
    return {"READING_MODELS": "on"}


@pytest.fixture
def hub(monkeypatch):
    """A loopback model hub, for this process and those that it starts."""
    server = HubServer()
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.delenv("HF_TOKEN", raising=False)
    yield server
    server.close()


@pytest.fixture
def unfetched_models(hub, settings, tmp_path_factory):
    """The default models, switched on, with an empty cache and the loopback hub to fill it."""
    cache = tmp_path_factory.mktemp("models")
    models = {role: Model.named("", role, cache) for role in Role}
    settings.READING_MODELS = replace(settings.READING_MODELS, models=models)
    return settings.READING_MODELS


@pytest.fixture
def model(settings):
    """A loopback model, configured as the OpenAI provider. Set GENERATOR to use it as Anthropic."""
    server = ModelServer()
    settings.GENERATOR = "openai"
    settings.PROVIDERS = {
        "openai": {"model": "loopback", "api_key": "test", "base_url": f"{server.url}/v1"},
        "anthropic": {"model": "loopback", "api_key": "test", "base_url": server.url},
    }
    yield server
    server.close()

"""The test database, and the `database` mark on every test that uses it."""

import shutil

import pytest
from django.db import connection
from django.test.utils import setup_databases, teardown_databases

OPENS_THE_DATABASE = "django_db_setup"


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, django_db_modify_db_settings, django_db_blocker):
    """On SQLite, a copy of the migrated data folder's file, so that a run migrates only once."""
    if connection.vendor == "sqlite":
        migrated = request.getfixturevalue("_migrated")
        shutil.copy(migrated / "tutorgate.sqlite3", connection.settings_dict["NAME"])
        yield
        return
    with django_db_blocker.unblock():
        databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    yield
    with django_db_blocker.unblock():
        teardown_databases(databases, verbosity=0)


def pytest_itemcollected(item):
    if OPENS_THE_DATABASE in item.fixturenames or item.get_closest_marker("django_db"):
        item.add_marker("database")


@pytest.fixture(autouse=True)
def _no_unmarked_use_of_the_database(request):
    """A test that asked for the database only while running would be missing from `-m database`."""
    yield
    if OPENS_THE_DATABASE in request.fixturenames:
        assert request.node.get_closest_marker("database"), "Add the django_db mark to this test."

import shutil

import pytest
from django.db import connection
from django.test.utils import setup_databases, teardown_databases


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

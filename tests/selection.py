"""Which tests run where. A test gets these marks from the rules and lists here, or may carry them itself.

.ci/run runs every test on SQLite and those marked `postgres` on PostgreSQL too, leaving out those marked
`release`. scripts/check-release runs the `release` tests, and every `database` test on PostgreSQL.
"""

import pytest

SERVICES = {"database_url", "redis_url"}

# Both lists hold the beginnings of tests' ids: a folder, a file, or a file and the start of a name.
#
# A test that commits or needs a service is marked `postgres` without being listed. List any other whose
# result could differ between the databases, and a pass through the main path of each new feature.
POSTGRES = (
    # Locks, triggers, constraints and raw SQL
    "tests/classroom/events/",
    "tests/classroom/gate/test_gate.py",
    "tests/classroom/safety/test_erasing.py",
    "tests/core/jobs/",
    "tests/core/live/",
    "tests/core/processes/test_logs.py",
    "tests/research/consent/",
    "tests/tracing/attempts/test_imports.py",
    "tests/tracing/attempts/test_undo.py",
    "tests/tracing/mastery/",
    "tests/tutorproject/doctor/",
    # Ordering, JSON look-ups and aggregates
    "tests/agents/calls/",
    "tests/api/test_feed.py",
    "tests/api/test_resources.py",
    "tests/classroom/gate/test_desk.py",
    "tests/knowledge/graph/",
    "tests/project/test_large_data.py",
    "tests/research/export/test_contents.py",
    "tests/research/fidelity/test_fidelity.py",
    "tests/tracing/reports/",
    "tests/tutorproject/backoffice/test_admin.py::test_every_list_search_and_first_row_opens",
    # Each app's main paths
    "tests/access/test_table.py::test_planted_text_reaches_its_owner",
    "tests/agents/answers/test_answering.py::test_a_worker_that_lost_its_lease",
    "tests/agents/answers/test_own_lessons.py::test_erasing",
    "tests/agents/assistant/test_pages.py",
    "tests/agents/authoring/test_editor.py",
    "tests/classroom/gate/test_own_gate.py",
    "tests/agents/feedback/test_feedback.py",
    "tests/api/test_lessons.py",
    "tests/api/test_worked_example.py",
    "tests/classroom/people/test_rosters_and_marks.py",
    "tests/knowledge/curricula/test_graph_import.py",
    "tests/knowledge/library/ingestion/test_versions.py::test_deleting",
    "tests/research/test_simulated_study.py::test_planted_faults_show_everywhere",
    "tests/tracing/practice/test_practice.py",
)

# Drills that take many seconds each, of what few changes can break.
RELEASE = (
    "tests/agents/feedback/test_feedback_adversary.py",
    "tests/classroom/labelling/test_screening_model.py::test_a_program_gets_the_model_without_django",
    "tests/classroom/labelling/test_training.py::test_the_command_trains_weights",
    "tests/project/test_faults.py",
    "tests/scaled/test_move.py::test_an_erasure_reaches_the_file_that_a_move_left",
    "tests/tutorproject/backups/test_backups.py::test_a_restored_copy_keeps_off_the_originals_services",
    "tests/tutorproject/backups/test_journal.py::test_an_older_releases_backup_is_upgraded",
    "tests/tutorproject/server/test_reading_models.py::test_a_worker_fetches_them_for_itself",
)


def pytest_itemcollected(item):
    fixtures = set(item.fixturenames)
    database_mark = item.get_closest_marker("django_db")
    if database_mark or fixtures & {"django_db_setup", *SERVICES}:
        item.add_marker("database")
        commits = "transactional_db" in fixtures or (
            database_mark and database_mark.kwargs.get("transaction")
        )
        if commits or fixtures & SERVICES or item.nodeid.startswith(POSTGRES):
            item.add_marker("postgres")
    if item.nodeid.startswith(RELEASE):
        item.add_marker("release")
    if item.nodeid.startswith("tests/browser/"):
        item.add_marker("browser")
        item.add_marker(pytest.mark.xdist_group("browser"))  # One worker runs them all, on its servers.


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Long tests first and the many short ones on the test database last, so that workers end together."""
    items.sort(
        key=lambda item: (not item.get_closest_marker("browser"), bool(item.get_closest_marker("database")))
    )


@pytest.fixture(autouse=True)
def _no_unmarked_use_of_the_database(request):
    """A test that asked for the database only while running would never run on PostgreSQL."""
    yield
    if "django_db_setup" in request.fixturenames:
        assert request.node.get_closest_marker("database"), "Add the django_db mark to this test."

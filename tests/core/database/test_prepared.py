import pytest
from django.db import connection
from django.db.transaction import TransactionManagementError

from classroom import events
from classroom.models import Classroom, Team
from core.database.prepared import prepared, reread


def test_a_prepared_query_is_built_once_and_reads_afresh(classroom):
    built = []

    @prepared
    def teams(name, up_to):
        built.append(name)
        return Team.objects.filter(number__lte=up_to, classroom__name=name).select_related("classroom")

    assert teams(classroom.name, 2) == list(classroom.teams.all()[:2])
    name = "5%s'; --"
    assert teams.first(name, 1) is None
    Classroom.objects.filter(pk=classroom.pk).update(name=name, is_paused=True)
    [found] = teams(name, 1)
    assert (found.classroom.is_paused, found.classroom.created_at) == (True, classroom.created_at)
    assert len(built) == 1

    reread(classroom)
    assert classroom.name == name


@pytest.mark.skipif(not connection.features.has_select_for_update, reason="SQLite has no row locks")
@pytest.mark.usefixtures("committing_db")
def test_a_prepared_lock_still_needs_a_transaction(classroom):
    with pytest.raises(TransactionManagementError):
        events.lock(classroom)

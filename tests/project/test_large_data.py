"""Query counts with more rows. Times are in benchmarks/school_year."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.school_year.build import seed
from benchmarks.school_year.pages import pages
from benchmarks.school_year.seed import TEACHER, Year
from classroom import events
from classroom.models import Classroom, Event, User
from core.web import paging
from tests.access.visitors import undone
from tracing.models import Attempt


def queries_of(page):
    with CaptureQueriesContext(connection) as queries:
        page.fetch()
    return len(queries)


def test_no_page_asks_more_with_three_times_the_rows(db):
    original = seed(Year(learners=2, teams=4, concepts=2, terms=1))
    attempts, teacher = Attempt.objects.count(), User.objects.get(username=TEACHER)
    with undone():  # Signing in writes rows, under ids that the copies need.
        first = {str(page): queries_of(page) for page in pages()}

    original.copy(range(1, 3))
    teacher.classrooms.set(Classroom.objects.all())

    connection.check_constraints()
    assert Attempt.objects.count() == 3 * attempts
    assert [str(page) for page in pages() if queries_of(page) > first[str(page)]] == []


def test_a_long_list_says_that_its_count_is_capped_and_pages_to_its_end(
    classroom, teacher, client_for, monkeypatch
):
    monkeypatch.setattr(paging, "COUNTED_AHEAD", 60)
    while Event.objects.count() < 130:
        events.record(classroom, events.Kind.PREVIEW_STARTED, teacher)
    client, url = client_for(teacher), "/admin/classroom/event/"

    first, second, last = (client.get(url, {"p": page}) for page in (1, 2, 3))

    assert "60+ results" in first.text
    assert "?p=2" in first.text
    assert "110+ results" in second.text
    assert "?p=3" in second.text
    assert "130 results" in last.text
    assert len({row.pk for page in (first, second, last) for row in page.context["cl"].result_list}) == 130
    assert [client.get(url, {"p": page}).status_code for page in ("x", -1, 10**30)] == [200, 302, 302]

from uuid import uuid4

import pytest

from core.jobs import run_due
from knowledge.library.models import Library

LESSONS = "/admin/classroom/lesson/"
WRITTEN = {"title_ko": "주장과 근거", "task_ko": "학교에 바라는 것을 써요."}


@pytest.fixture
def browser(teacher, client_for):
    return client_for(teacher)


@pytest.fixture
def shelve(db):
    """Make a library of documents that have been read."""

    def make(owner, *names):
        library = Library.objects.create(name=f"Shelf of {names[0]}", owner=owner)
        return [library.documents.create(name=name, status="ready") for name in names]

    return make


@pytest.fixture
def ask(browser):
    """Post the form for a try or a draft, run its job, and return what the page is given in the end."""

    def post(kind, key=None, lesson=None, **fields):
        url = f"{LESSONS}{kind}/{key or uuid4()}/?lesson={lesson.pk if lesson else ''}"
        given = fields if lesson else WRITTEN | fields
        response = browser.post(url, given, headers={"Accept": "application/json"})
        if response.status_code == 200:
            assert response.json()["waiting"]
            run_due()
            response = browser.get(url)
        return response.json()

    return post

"""A colleague, and documents for a teacher's lessons."""

import pytest

from classroom.models import User
from core.jobs.inline import finishing_jobs
from knowledge.library import jobs, reading
from knowledge.library.actions import add_document
from knowledge.library.models import Library


@pytest.fixture
def quick_library(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(jobs.reader, "read", reading.read)  # A process of its own takes a second to start.


@pytest.fixture
def colleague(school):
    return User.objects.create_user("colleague", is_staff=True, school=school)


@pytest.fixture
def stocked(teacher, quick_library):
    """Add a text to one of the teacher's libraries, and read it."""

    def add(name="까치.txt", text="까치는 텃새이다.", library="읽을거리"):
        shelf = Library.objects.get_or_create(name=library, owner=teacher)[0]
        with finishing_jobs():
            document = add_document(shelf, name, text.encode(), teacher)
        document.refresh_from_db()
        return document

    return add

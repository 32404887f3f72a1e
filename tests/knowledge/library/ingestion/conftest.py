import pytest

from core.jobs import run_due
from knowledge.library.actions import add_document
from knowledge.library.models import Library


@pytest.fixture
def library(teacher):
    return Library.objects.create(name="Notices", owner=teacher)


@pytest.fixture
def add(library):
    """Adds a file to `library` and has it read."""

    def add(name, content):
        document = add_document(library, name, content.encode() if isinstance(content, str) else content)
        run_due()
        document.refresh_from_db()
        return document

    return add

import io

import pytest

from tracing.attempts.actions.imports import import_attempts
from tracing.mastery.exports import write_mastery
from tracing.versions.actions.activation import activate_version


@pytest.fixture
def load(db):
    """Import rows, given as text without a header, and return (imported, duplicates, skipped)."""

    def load(*rows, into="5-1", header="student,skill,correct,item,timestamp", **options):
        batch = import_attempts("\n".join([header, *rows]).encode(), classroom_name=into, **options)
        return batch.imported, batch.duplicates, batch.skipped

    return load


@pytest.fixture
def exported():
    def exported(classroom):
        out = io.StringIO()
        write_mastery(out, classroom)
        return out.getvalue().splitlines()[1:]

    return exported


@pytest.fixture
def use_classic(classroom):
    """Put the classroom on the automatic version as it is when called: BKT's defaults, before any import."""
    return lambda: activate_version(classroom, None)

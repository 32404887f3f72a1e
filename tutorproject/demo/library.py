"""A fictional bank's products and two school notices, all model-written, read by the real importer."""

from collections.abc import Iterable
from pathlib import Path

from classroom.models import Classroom, User
from core.jobs.inline import run_here
from core.jobs.models import Job
from knowledge.library.actions import add_document
from knowledge.library.jobs import reader
from knowledge.library.models import Library

NAME = "도토리은행과 학교 안내 (fictional)"
DOCUMENTS = Path(__file__).parent / "documents"


def stock_library(classrooms: Iterable[Classroom], owner: User) -> Library:
    library = Library.objects.create(name=NAME, owner=owner)
    library.classrooms.set(classrooms)
    for path in sorted(DOCUMENTS.iterdir()):
        add_document(library, path.name, path.read_bytes(), owner)
    # Read now, so that the first visitor does not find it empty. A model, if any, summarises later.
    for job in Job.objects.filter(name="library.read"):
        run_here(job)
    reader.close()
    return library

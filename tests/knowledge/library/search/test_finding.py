from dataclasses import replace

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from core.jobs import finishing_jobs
from core.jobs.models import Job
from core.language import Model, Role
from knowledge.library import actions, finding
from knowledge.library.models import Chunk, Library, Status, SummarySource
from knowledge.library.vectors.actions import queue_missing_vectors, store_vectors
from knowledge.library.vectors.selectors import unembedded_chunks

pytestmark = pytest.mark.django_db


def shelve(library, name, text, status=Status.READY):
    document = library.documents.create(name=name, status=status)
    Chunk.objects.create(document=document, position=0, page=1, text=text)
    return document


@pytest.fixture
def library():
    library = Library.objects.create(name="Notices")
    shelve(library, "trip.pdf", "Bring a raincoat.")
    shelve(library, "concert.pdf", "Tickets are free.")
    return library


def use_embedding_model(settings, model):
    models = {**settings.READING_MODELS.models, Role.EMBEDDING: model}
    settings.READING_MODELS = replace(settings.READING_MODELS, models=models)


def test_only_this_librarys_current_documents_are_searched(library):
    shelve(library, "old.pdf", "Tickets cost £2.", Status.REPLACED)
    shelve(Library.objects.create(name="Other"), "other.pdf", "Tickets cost £5.")
    assert [hit.file for hit in finding.search(library, "tickets")] == ["concert.pdf"]


def test_the_index_is_kept_until_the_library_changes(library, django_assert_num_queries):
    assert finding.survey(library, "violins") == []
    with django_assert_num_queries(1):
        finding.look_up(library, "violins")
    actions.set_summary(library.documents.get(name="concert.pdf"), "Violins play.", SummarySource.TEACHER)
    assert [candidate.title for candidate in finding.survey(library, "violins")] == ["concert"]


def test_vectors_count_only_for_the_model_that_made_them(library, settings):
    use_embedding_model(settings, Model("first"))
    for document, vector in zip(library.documents.all(), ([0, 3], [3, 0]), strict=True):
        store_vectors(document, {document.chunks.get().pk: vector})
    assert not unembedded_chunks().exists()
    assert finding.search(library, "umbrella", vector=[1, 0])[0].file == "trip.pdf"
    use_embedding_model(settings, Model("second"))
    assert unembedded_chunks().count() == 2
    assert finding.search(library, "umbrella", vector=[1, 0]) == []


def test_documents_that_were_read_before_the_model_came_are_embedded_once(library, reading_models):
    assert finding.search(library, "비옷") == []
    for _start in range(2):
        with finishing_jobs():
            queue_missing_vectors()
    assert finding.search(library, "비옷")[0].file == "trip.pdf"
    assert Job.objects.count() == 2


@pytest.mark.parametrize(
    ("embeddings", "cause"), [("yes", "local or provider"), ("provider", "EMBEDDING_MODEL")]
)
def test_half_configured_embeddings_are_refused_at_the_start(settings, embeddings, cause):
    settings.EMBEDDINGS = embeddings
    with pytest.raises(SystemCheckError, match=cause):
        call_command("check")

import sys

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from knowledge.library.vectors.local import embedder

from core.jobs import finishing_jobs
from knowledge.library import actions, finding
from knowledge.library.models import Chunk, Library, Status, SummarySource
from knowledge.library.signals import document_ready
from knowledge.library.vectors.actions import store_vectors
from knowledge.library.vectors.selectors import texts_to_embed

pytestmark = pytest.mark.django_db

# Speaks the embedder's protocol: anything about rain points one way, and all else the other.
WEATHER_MODEL = """
import json, sys
for line in sys.stdin:
    wet = ["rain" in text or "umbrella" in text for text in json.loads(line)[1]]
    print(json.dumps([[2 * each, 2 * (not each)] for each in wet]), flush=True)
"""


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


@pytest.fixture
def local_model(settings, monkeypatch):
    settings.EMBEDDINGS, settings.EMBEDDING_MODEL = "local", "weather"
    monkeypatch.setattr(embedder, "command", [sys.executable, "-c", WEATHER_MODEL])
    yield
    embedder.close()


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
    settings.EMBEDDING_MODEL = "first"
    for document, vector in zip(library.documents.all(), ([0, 3], [3, 0]), strict=True):
        store_vectors(document, dict.fromkeys(texts_to_embed(document), vector))
        assert texts_to_embed(document) == {}
    assert finding.search(library, "umbrella", vector=[1, 0])[0].file == "trip.pdf"
    settings.EMBEDDING_MODEL = "second"
    assert len(texts_to_embed(document)) == 1
    assert finding.search(library, "umbrella", vector=[1, 0, 0]) == []


def test_a_local_model_embeds_documents_and_questions(library, local_model):
    with finishing_jobs():
        for document in library.documents.all():
            document_ready.send(type(document), document=document)
    assert finding.search(library, "umbrella")[0].file == "trip.pdf"


def test_search_goes_on_by_words_when_the_local_model_fails(library, local_model, monkeypatch, caplog):
    monkeypatch.setattr(embedder, "command", [sys.executable, "-c", "pass"])
    assert finding.search(library, "tickets")[0].file == "concert.pdf"
    assert "tutorgate[embeddings]" in caplog.text


@pytest.mark.parametrize(
    ("embeddings", "cause"), [("yes", "local or provider"), ("local", "EMBEDDING_MODEL")]
)
def test_half_configured_embeddings_are_refused_at_the_start(settings, embeddings, cause):
    settings.EMBEDDINGS = embeddings
    with pytest.raises(SystemCheckError, match=cause):
        call_command("check")

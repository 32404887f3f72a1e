from collections import defaultdict
from functools import lru_cache

from django.db.models import QuerySet

from knowledge.library.models import Chunk, Document, Library, Status
from knowledge.library.savings.accounts import Account
from knowledge.library.savings.models import Fact, Paper
from knowledge.library.savings.reading import Line
from knowledge.library.search.products import group
from knowledge.library.search.records import Source
from knowledge.library.selectors import passages_by_document, version_of

# Terms are a few pages long. This bounds the work on a book, which is done while the library is locked.
CHUNKS_READ = 60


def savings_documents(library: Library) -> set[int]:
    """The ready documents that are a product's papers or a bank's general terms."""
    return set(_savings_papers(library.pk).values_list("pk", flat=True))


def accounts_in(library: Library) -> list[Account]:
    """The library's savings products. They are cached and shared between threads: do not modify them."""
    return _accounts(library.pk, version_of(library))


def account_with(paper: Paper) -> Account | None:
    """None for a bank's general terms, and for a document that is not savings terms."""
    return next((each for each in accounts_in(paper.library) if paper.pk in each.documents), None)


def lines_of(document: Document) -> list[Line]:
    """Without the table headings that a chunk repeats from the one before."""
    return [
        Line(text, chunk.page, chunk.heading, chunk.paragraph and chunk.paragraph + at)
        for chunk in document.chunks.all()[:CHUNKS_READ]
        for at, text in enumerate(chunk.text.split("\n"))
        if at >= chunk.repeated_lines and text.strip()
    ]


def _savings_papers(library_id: int) -> QuerySet[Paper]:
    return Paper.objects.filter(document__library=library_id, document__status=Status.READY, is_savings=True)


@lru_cache(maxsize=8)
def _accounts(library_id: int, _version: object) -> list[Account]:
    papers = _savings_papers(library_id).select_related("document").order_by("document__name", "pk")
    passages = passages_by_document(Chunk.objects.filter(document__paper__in=papers))
    facts = defaultdict(list)
    by_document = {paper.pk: paper for paper in papers}
    for fact in Fact.objects.filter(paper__in=list(by_document)):
        fact.paper = by_document[fact.paper_id]
        facts[fact.paper_id].append(fact)
    sources = [Source(pk, paper.document.name, "", passages[pk]) for pk, paper in by_document.items()]
    accounts = []
    for product in group(sources):
        documents = [sources[member].id for member in product.members]
        documents.sort(key=lambda pk: -len({fact.topic for fact in facts[pk] if fact.reading}))
        if not product.is_general:
            theirs = [fact for document in documents for fact in facts[document]]
            accounts.append(Account(product.title, product.issuer, documents, theirs))
    return accounts

"""A document's summary in the chat model's words: those of its sentences that the document supports."""

import numpy as np
from django.conf import settings

from agents.assistant.evidence import Rejected, as_data
from agents.assistant.grounding import check_plain
from agents.assistant.links import without_links
from agents.assistant.support import check_support, premises_of
from agents.calls.ledger import call_model
from agents.calls.providers import Message
from agents.models import Purpose
from core.language import Reader
from knowledge.library.models import Document
from knowledge.library.search.excerpts import sentences_of
from knowledge.library.search.orders import gives_orders, without_orders
from knowledge.library.search.shelf import Shelf
from knowledge.library.selectors import searchable

# Only the start is summarised, as documents state what matters first.
CHARACTERS_READ = 12_000
MOST_SENTENCES = 8
LONGEST_SENTENCE = 400
# A summary's sentence cites nothing, so it is checked against the excerpts that are most like it.
EXCERPTS_TRIED = 3


def write_summary(document: Document) -> str:
    """Empty if no sentence holds. Raises as `call_model` and `check_support` do."""
    source = searchable(document)
    text = without_links(without_orders("\n".join(each.text for each in source.passages)[:CHARACTERS_READ]))
    request = Message("user", as_data({"file": document.name, "text": text}))
    reply = call_model(Purpose.SUMMARY, "", classroom=None, earlier=[request]).reply
    shelf, reader = Shelf([source]), Reader(settings.READING_MODELS, background=True)
    sentences = sentences_of(" ".join(reply.split()))[:MOST_SENTENCES]
    return " ".join(sentence for sentence in sentences if _is_supported(sentence, shelf, reader))


def _is_supported(sentence: str, shelf: Shelf, reader: Reader) -> bool:
    nearest = (shelf.entries[at] for at in np.argsort(-shelf.mentions(sentence))[:EXCERPTS_TRIED])
    entries = [each for each in nearest if not gives_orders(each.text)]
    premises = [premise for each in entries for premise in premises_of([each.excerpt], each.title)]
    try:
        check_plain(sentence)
        check_support(reader, premises, sentence)
    except Rejected:
        return False
    return len(sentence) <= LONGEST_SENTENCE

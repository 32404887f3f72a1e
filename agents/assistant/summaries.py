"""A document's summary in the model's words, if the document bears them out."""

from agents.assistant.evidence import Rejected, as_data
from agents.assistant.grounding import check_summary
from agents.assistant.passages import lines_of
from agents.assistant.safety import without_links
from agents.ledger import call_model
from agents.models import Purpose
from agents.providers import Message
from knowledge.library.models import Document

# Documents state what matters first.
CHARACTERS_READ = 12_000
LONGEST_SUMMARY = 1200


def write_summary(document: Document) -> str | None:
    """None after two that were turned down. Raises as `call_model` does."""
    text = "\n".join(line.quote for line in lines_of([document.pk]))
    text = without_links(text[:CHARACTERS_READ])
    messages = [Message("user", as_data({"file": document.name, "text": text}))]
    for _try in range(2):
        reply = call_model(Purpose.SUMMARY, "", classroom=None, earlier=messages).reply
        summary = " ".join(reply.split())
        try:
            check_summary(summary, f"{document.name}\n{text}", limit=LONGEST_SUMMARY)
        except Rejected as rejection:
            messages += [Message("assistant", reply), Message("user", f"{rejection} Write it again.")]
        else:
            return summary
    return None

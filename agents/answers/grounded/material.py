"""A lesson's documents, and the passages of them that the model is shown."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from agents.answers.history import Exchange
from agents.answers.questions import Question
from agents.calls.ledger import ModelNotReady
from core.language import Reader
from knowledge.library import chunking, finding
from knowledge.library.finding import Findings, Hit, SoFar
from knowledge.library.models import Document, Library, Status
from knowledge.library.versions import searched_for

# Three of the longest passages, or a handout of two pages whole: little enough for a local model's context.
MAX_CHARACTERS = 3 * chunking.LONGEST
MAX_PASSAGES = 20
# A draft is searched for piece by piece, since each may be about another passage.
SHORTEST_PIECE, MOST_PIECES = 120, 12
EXCERPTS_A_SEARCH = 40
# Relative to 1 for each piece of the message. "Why?" matches nothing, so these decide what is found for it.
REPLY_WEIGHT, EARLIER_MESSAGE_WEIGHT, TASK_WEIGHT = 0.6, 0.4, 0.4
EXCHANGES_SEARCHED = 2


@dataclass(frozen=True)
class Material:
    """Searched on this computer alone: a provider's vector would put the pupil's words in one more call."""

    library: Library
    documents: list[int]
    reader: Reader

    @classmethod
    def of(cls, question: Question, reader: Reader) -> "Material":
        """Raises `ModelNotReady`, with words for the teacher, if no document can be searched."""
        chosen = Document.objects.filter(pk__in=[each.pk for each in question.documents])
        if searched := searched_for(chosen):
            return cls(searched[0].library, [each.pk for each in searched], reader)
        if chosen.filter(status=Status.WAITING).exists():
            raise ModelNotReady(_("This lesson's documents are still being read. Try again in a moment."))
        raise ModelNotReady(
            _("This lesson's documents are gone or cannot be read. Edit the lesson and choose others.")
        )

    def passages_for(self, question: Question, history: Sequence[Exchange]) -> list[Hit]:
        """All of them if they fit, and otherwise the best. They keep the documents' order."""
        passages = finding.passages_of(self.library, self.documents)
        if len(_fitting(passages)) == len(passages):
            return passages
        votes = self._votes(list(_searches(question, history)))
        best = _fitting(sorted(passages, key=lambda hit: -votes[hit.chunk_id]))
        return sorted(best, key=lambda hit: (hit.document_id, hit.chunk_id))

    def nearest(self, text: str, count: int) -> list[Hit]:
        """The sentences, items or rows that are most like the text."""
        return list(islice(finding.nearest(self.library, [text], self.documents, self.reader)[0], count))

    def look_up(self, text: str, history: Sequence[Exchange]) -> Findings:
        """As the library answers without a chat model."""
        named = {pk for each in finding.named_in(self.library, text) for pk in each.document_ids}
        within = named.intersection(self.documents) or self.documents
        so_far = SoFar(within, history[-1].reply) if history else None
        return finding.look_up(self.library, text, within, reader=self.reader, so_far=so_far)

    def _votes(self, searches: list[tuple[str, float]]) -> dict[int, float]:
        """Each search gives a passage its weight, divided by the passage's rank."""
        votes: dict[int, float] = defaultdict(float)
        found = finding.nearest(
            self.library, [text for text, _weight in searches], self.documents, self.reader
        )
        for (_text, weight), hits in zip(searches, found, strict=True):
            ranked = dict.fromkeys(hit.chunk_id for hit in islice(hits, EXCERPTS_A_SEARCH))
            for rank, chunk in enumerate(ranked, start=1):
                votes[chunk] += weight / rank
        return votes


def _searches(question: Question, history: Sequence[Exchange]) -> Iterator[tuple[str, float]]:
    for piece in textwrap.wrap(question.text, max(SHORTEST_PIECE, len(question.text) // MOST_PIECES)):
        yield piece, 1
    for age, (message, reply) in enumerate(reversed(history[-EXCHANGES_SEARCHED:]), start=1):
        yield reply, REPLY_WEIGHT / age
        yield message, EARLIER_MESSAGE_WEIGHT / age
    yield str(question.task), TASK_WEIGHT


def _fitting(passages: Sequence[Hit]) -> list[Hit]:
    kept, room = [], MAX_CHARACTERS
    for hit in passages:
        if len(hit.text) <= room:
            kept.append(hit)
            room -= len(hit.text)
    return kept[:MAX_PASSAGES]

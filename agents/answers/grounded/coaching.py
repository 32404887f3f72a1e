"""Questions and remarks cite no passage, so they must not tell the pupil anything about the world.

Each check raises `Rejected`, or `Unavailable` when there is no model to judge.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings

from agents.answers.grounded.material import Material
from agents.assistant.evidence import Rejected
from agents.assistant.figures import Figure, figures_of, is_among
from agents.assistant.grounding import check_plain
from agents.assistant.support import is_contradicted, premises_of
from agents.models import Turn
from core.language import Reader, Role
from knowledge.library.finding import Hit
from knowledge.library.search.excerpts import sentences_of

# A remark's clause must be this much nearer, in cosine, to talk about writing than to any fact.
CLEAR_LEAD = 0.03
EXCERPTS_COMPARED = 3

_CLAUSE_END = re.compile(r"[,;:—]\s| - ")
# The grammar by which a question tells something first: "Since …, why", "Did you know …", "…인데, 왜".
# "…라고 했는데" only reports what somebody said.
_TELLS = re.compile(
    r"^\W*(?:since|because|given|now that|knowing)\b|\b(?:did|do) you (?:know|reali[sz]e) (?!wh|how|an?y?\b)"
    r"|[:;—]\s|(?<!고 [했썼])(?:[는은인한]데|니까|므로|지만)요?,? "
    r"|[다라]는 (?:것|걸|거|사실|점)\S* (?:알고|알았|아나|아세|아니)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Coaching:
    material: Material
    # The pupil's, the lesson's and the passages'.
    figures: set[Figure]

    def check_question(self, text: str) -> None:
        self._check_form(text)
        if not all(each[-1] in "?？" for each in sentences_of(text)) or _TELLS.search(text):
            raise Rejected(Turn.Fallback.UNSUPPORTED)
        self.check_not_denied(text)

    def check_remark(self, text: str) -> None:
        self._check_form(text)
        nearest = self.material.nearest(text, EXCERPTS_COMPARED)
        if not _is_about_her_words(text, nearest, self.material.reader):
            raise Rejected(Turn.Fallback.UNSUPPORTED)
        self._check_against(nearest, text)

    def check_not_denied(self, text: str) -> None:
        self._check_against(self.material.nearest(text, 1), text)

    def _check_form(self, text: str) -> None:
        check_plain(text)
        if not any(map(str.isalpha, text)):
            raise Rejected(Turn.Fallback.UNREADABLE)
        if not all(is_among(figure, self.figures) for figure in figures_of(text)):
            raise Rejected(Turn.Fallback.NUMBER)

    def _check_against(self, nearest: list[Hit], text: str) -> None:
        """Against the nearest excerpt alone, as the model finds contradictions in unrelated ones."""
        if not nearest:  # With no vectors, as for a text in another language than the documents'.
            raise Rejected(Turn.Fallback.UNCHECKED)
        if is_contradicted(self.material.reader, premises_of(nearest[0].excerpts, nearest[0].title), text):
            raise Rejected(Turn.Fallback.UNSUPPORTED)


def _is_about_her_words(remark: str, nearest: list[Hit], reader: Reader) -> bool:
    """The support model finds a new fact and a kind word equally unstated. The embedding tells them apart."""
    clauses = [clause for sentence in sentences_of(remark) for clause in _CLAUSE_END.split(sentence)]
    vectors = reader.embed([*clauses, *(hit.excerpts[0].reading for hit in nearest)])
    said, excerpts = vectors[: len(clauses)], vectors[len(clauses) :]
    examples = _embedded_examples(settings.READING_MODELS[Role.EMBEDDING].name)
    facts = np.vstack([examples["about_the_world"], excerpts])
    leads = (said @ examples["about_her_words"].T).max(axis=1) - (said @ facts.T).max(axis=1)
    return bool(leads.min() >= CLEAR_LEAD)


@cache
def _embedded_examples(_model: str) -> dict[str, np.ndarray]:
    examples = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Reader(settings.READING_MODELS).embed(texts) for name, texts in examples.items()}

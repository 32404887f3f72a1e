"""Whether a brief bears out a text, as the reading models judge it.

Texts come with ‘A’ for the concept, ‘B’ for what is suggested and ‘M’ for the mistake, so that the models
judge by the brief and not by what they know of mathematics.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from agents.models import Fallback
from core.language import Reader

OWN, SUGGESTED, MISTAKE = "‘A’", "‘B’", "‘M’"

# "Feedback" in docs/benchmarks.md tells how these were chosen.
LEAST_ENTAILMENT = 0.7
LEAST_WHEN_COMPLEX = 0.9
MOST_REVERSED = 0.6
FEWEST_WORDS_TO_JOIN = 5
PREMISES_TRIED = 3

_NAME = re.compile(f"{OWN}|{SUGGESTED}|{MISTAKE}")
_NUMBER = re.compile(r"\d+")


class Meaning:
    """`stated` are code's own sentences, and `gists` are keys of truths.toml. Raises `Unavailable`."""

    def __init__(self, stated: Sequence[str], gists: Sequence[str], language: str, reader: Reader) -> None:
        truths = _truths()
        self._stated, self._reader = stated, reader
        self._truths = [*stated, *(each for gist in [*gists, "kind"] for each in truths[language][gist])]
        ruled_out = {gist: truths["ruled_out"][language].get(gist, []) for gist in gists}
        self._orders = [*ruled_out.pop("before", []), *ruled_out.pop("after", [])]
        self._standings = [each for falsehoods in ruled_out.values() for each in falsehoods]

    def fault_in(self, sentences: Sequence[str]) -> Fallback | None:
        for sentence in sentences:
            if sentence not in self._stated and not self._follows(sentence):
                return Fallback.UNSUPPORTED
        if any(
            self._is_ruled_out(passage, self._orders, MOST_REVERSED) for passage in self._relating(sentences)
        ):
            return Fallback.OTHER_RELATION
        for sentence in sentences:
            falsehoods = [each for each in self._standings if _names(each) & _names(sentence)]
            if sentence not in self._stated and self._is_ruled_out(sentence, falsehoods, LEAST_WHEN_COMPLEX):
                return Fallback.OTHER_LEVEL
        return None

    def _follows(self, sentence: str) -> bool:
        premises = self._premises_for(sentence)
        if _relates(sentence) and len(sentence.split()) < FEWEST_WORDS_TO_JOIN:
            premises.pop()
        # The model is lax about which name is which, so a premise must beat the mirror images.
        mirrors = [_mirrored(premise) for premise, _least in premises[:PREMISES_TRIED] if _relates(sentence)]
        rival = max((self._entailment(mirror, sentence) for mirror in mirrors), default=0)
        return any(self._entailment(premise, sentence) > max(least, rival) for premise, least in premises)

    def _premises_for(self, sentence: str) -> list[tuple[str, float]]:
        """The nearest truths, each alone, and then a few that it may have joined into one sentence."""
        particulars = _particulars(sentence)
        # "Practise ‘A’" would seem to entail "Practise algebra".
        truths = [each for each in self._truths if not _names(each) or _particulars(each) & particulars]
        said, *vectors = self._reader.embed([sentence, *truths])
        nearness = dict(zip(truths, (vector @ said for vector in vectors), strict=True))
        nearest = sorted(nearness, key=lambda truth: -nearness[truth])
        alone = [truth for truth in nearest if particulars <= _particulars(truth)][:PREMISES_TRIED]
        joined = [each for each in self._stated if _numbers(each) & particulars]
        joined += [
            next((truth for truth in nearest if name in truth), "") for name in sorted(_names(sentence))
        ]
        joined += [] if _numbers(sentence) else nearest[:2]
        together = " ".join(dict.fromkeys(joined))
        least = LEAST_WHEN_COMPLEX if _relates(sentence) else LEAST_ENTAILMENT
        return [*((truth, least) for truth in alone), (together, LEAST_WHEN_COMPLEX)]

    def _is_ruled_out(self, passage: str, falsehoods: Sequence[str], most: float) -> bool:
        return any(self._entailment(passage, each) > most for each in falsehoods)

    def _entailment(self, premise: str, sentence: str) -> float:
        [verdict] = self._reader.support([(premise, sentence)])
        return verdict.entailment

    def _relating(self, sentences: Sequence[str]) -> list[str]:
        """Each sentence with both names, and each pair of sentences that has them between the two."""
        naming = [each for each in sentences if _names(each)]
        pairs = [pair for pair in pairwise(naming) if not any(map(_relates, pair))]
        return [
            " ".join(passage)
            for passage in [*((each,) for each in naming), *pairs]
            if _relates(" ".join(passage)) and not set(passage) <= set(self._stated)
        ]


def _relates(text: str) -> bool:
    return OWN in text and SUGGESTED in text


def _mirrored(text: str) -> str:
    return SUGGESTED.join(part.replace(SUGGESTED, OWN) for part in text.split(OWN))


def _names(text: str) -> set[str]:
    return set(_NAME.findall(text))


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def _particulars(text: str) -> set[str]:
    return _names(text) | _numbers(text)


@cache
def _truths() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("truths.toml").read_text(encoding="utf-8"))

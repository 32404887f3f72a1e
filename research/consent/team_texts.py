"""What teams have written, and which of it repeats what they wrote before.

A tablet offers a team its last wording to revise, so a pupil's words outlast her time in the team.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Value

from agents.models import Turn
from classroom.models import Judgment, PeerReturn, PromptVersion, Redactable, Reflection
from classroom.safety.copies import passage_length, plain

TEAM_PATHS: dict[type[Redactable], str] = {
    PromptVersion: "team",
    Judgment: "submission__team",
    Reflection: "submission__team",
    PeerReturn: "submission__team",
    Turn: "thread__team",
}
# By course and number, because an edited lesson is a new row.
_LESSON = ["submission__run__lesson__course", "submission__run__lesson__number"]


class TeamText(NamedTuple):
    model: type[Redactable]
    pk: int
    team: int
    when: datetime
    is_erased: bool
    words: str
    # The library's answer, which is stored in its question's row.
    reply: str
    # The lesson or the conversation.
    occasion: list[int]

    @property
    def name(self) -> str:
        return f"{self.model._meta.label}:{self.pk}"


def texts_of(teams: Collection[int]) -> list[TeamText]:
    texts = []
    for model, team in TEAM_PATHS.items():
        time = "returned_at" if model is PeerReturn else "created_at"
        details: list[Any] = ["answer", "thread"] if model is Turn else [Value(""), *_LESSON]
        rows = model._default_manager.filter(**{f"{team}__in": teams, f"{time}__isnull": False})
        for pk, owner, when, erased_at, words, reply, *occasion in rows.values_list(
            "pk", team, time, "redacted_at", model.text_field, *details
        ):
            texts.append(TeamText(model, pk, owner, when, bool(erased_at), words, reply, occasion))
    return sorted(texts, key=lambda text: (text.when, text.pk))


def repeats(texts: Iterable[TeamText], of: Callable[[TeamText], bool]) -> Iterator[TeamText]:
    """The texts that repeat an earlier one of their own team for which `of` is true."""
    sources, others = defaultdict[int, list[_Source]](list), defaultdict[int, list[str]](list)
    for text in texts:
        if of(text):
            sources[text.team].append(_source(text, others[text.team]))
            continue
        words = f"{plain(text.words)} {plain(text.reply)}"
        if any(source.is_repeated_in(text, words) for source in sources[text.team]):
            yield text
        else:
            others[text.team].append(words)


class _Source(NamedTuple):
    text: TeamText
    words: str
    # The text's passages, less those that the team had already written without the learner.
    passages: set[str]

    def is_repeated_in(self, later: TeamText, words: str) -> bool:
        """In the same lesson or conversation any shared passage counts. Elsewhere only the whole text."""
        if not self.passages:
            return False
        is_long = len(self.words) >= passage_length(self.words)
        if later.occasion == self.text.occasion and (is_long or later.model is self.text.model):
            return any(passage in words for passage in self.passages)
        return is_long and self.words in words


def _source(text: TeamText, earlier: list[str]) -> _Source:
    words, known = plain(text.words), " ".join(earlier)
    size = min(passage_length(words), len(words))
    passages = {words[start : start + size] for start in range(len(words) - size + 1)}
    return _Source(text, words, {passage for passage in passages if passage not in known})

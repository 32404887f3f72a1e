"""Checks each word that implies an order or a level against the concepts named beside it."""

from collections.abc import Iterable

from agents.feedback.grounding.briefs import Brief
from agents.feedback.grounding.vocabulary import Sense
from agents.models import Fallback
from knowledge.graph import Node
from tracing.models import Level

# A name, a list of names, or whatever a pronoun could mean.
Names = frozenset[Node]
Token = Sense | Names

_LINKS = {Sense.FORWARD, Sense.BACKWARD, Sense.CONDITION, Sense.PURPOSE}
_CLAUSE_ENDS = _LINKS | {Sense.BREAK}
_NOBODY: Names = frozenset()


def fault_in_meaning(tokens: list[Token], brief: Brief) -> Fallback | None:
    sentence: list[Token] = []
    last_named = before_sentence = frozenset([brief.concept])
    for token in [*tokens, Sense.STOP]:
        if token == Sense.STOP:
            if fault := _fault_in_sentence(sentence, before_sentence, brief):
                return fault
            sentence, before_sentence = [], last_named
        elif token == Sense.PRONOUN:
            sentence.append(last_named | {brief.concept})
        elif token != Sense.NEUTRAL:
            sentence.append(token)
            last_named = token if isinstance(token, frozenset) else last_named
    return None


def _fault_in_sentence(sentence: list[Token], last_named: Names, brief: Brief) -> Fallback | None:
    names = {token for token in sentence if isinstance(token, frozenset)}
    named = _NOBODY.union(*names)
    relates = len(names) > 1 and brief.concept in named and len(named) > 1
    cues = [
        (at, token) for at, token in enumerate(sentence) if isinstance(token, Sense) and token != Sense.BREAK
    ]
    if relates and not cues:
        return Fallback.OTHER_RELATION  # Two concepts are joined by no known relation word.
    for at, sense in cues:
        before, after = sentence[:at][::-1], sentence[at + 1 :]
        if sense in (Sense.CONDITION, Sense.PURPOSE) and not relates:
            continue
        left, right = _nearest(before, _CLAUSE_ENDS), _nearest(after, _CLAUSE_ENDS)
        if not left and not right:
            left, right = _nearest(before), _nearest(after)
            # "First, try this" looks ahead; "so start there" looks back.
            left = _NOBODY if right and sense not in _LINKS else left or last_named
        if fault := _fault_in_cue(sense, left, right, brief):
            return fault
    return None


def _fault_in_cue(sense: Sense, left: Names, right: Names, brief: Brief) -> Fallback | None:
    beside, own = left | right, {brief.concept}
    match sense:
        case Sense.STRONG:
            return None if beside <= brief.mastered else Fallback.OTHER_LEVEL
        case Sense.WEAK:
            return (
                None
                if (left or right) <= own and brief.level in (Level.LOW, Level.MID)
                else Fallback.OTHER_LEVEL
            )
        case Sense.NUMBER:
            return None if beside <= own else Fallback.OTHER_NUMBER
        case Sense.EARLY:
            holds = beside <= brief.earlier
        case Sense.LATE:
            holds = beside <= brief.later
        case Sense.FORWARD | Sense.CONDITION:
            holds = left <= brief.earlier and right <= brief.later
        case _:
            holds = left <= brief.later and right <= brief.earlier
    return None if holds else Fallback.OTHER_RELATION


def _nearest(tokens: list[Token], stop_at: Iterable[Sense] = ()) -> Names:
    for token in tokens:
        if isinstance(token, frozenset):
            return token
        if token in stop_at:
            break
    return _NOBODY

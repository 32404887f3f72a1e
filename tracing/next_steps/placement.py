"""Finds where a new learner starts when her teacher has chosen nothing, by halving the concepts in doubt."""

from collections.abc import Sequence

from tracing.next_steps.record import Answer

QUESTIONS = 6


def in_doubt(concepts: Sequence[int], answers: Sequence[Answer]) -> tuple[int, int]:
    """Her start is among `concepts[first:end]`: after her right answers, and before her earliest mistake.

    Only her first few answers count, so that her start stays put once it is found.
    """
    place = {concept: number for number, concept in enumerate(concepts)}
    given = [(place[each.concept], each.correct) for each in answers[:QUESTIONS] if each.concept in place]
    end = min((at for at, correct in given if not correct), default=len(concepts))
    return max((at + 1 for at, correct in given if correct and at < end), default=0), end


def question(concepts: Sequence[int], answers: Sequence[Answer]) -> int | None:
    first, end = in_doubt(concepts, answers)
    return concepts[(first + end) // 2] if first < end and len(answers) < QUESTIONS else None


def start(concepts: Sequence[int], answers: Sequence[Answer]) -> int:
    return concepts[min(in_doubt(concepts, answers)[0], len(concepts) - 1)]

import re
from typing import Any

from classroom.models import Classroom

HIDDEN = "[learner]"
_LEARNER_FIELDS = {"learner", "learner_code"}


class Mask:
    """Takes a classroom's learner codes out of a JSON value that is about to leave the school."""

    def __init__(self, classroom: Classroom) -> None:
        codes = filter(_stands_out, classroom.learners.values_list("code", flat=True))
        any_code = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
        # Not \b, because a Korean particle follows a code without a space.
        pattern = rf"(?<![a-z0-9])(?<!\d\.)(?:{any_code})(?![a-z0-9])"
        self._codes = re.compile(pattern, re.IGNORECASE) if any_code else None

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: HIDDEN if key in _LEARNER_FIELDS else self(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self(inner) for inner in value]
        if isinstance(value, str) and self._codes:
            return self._codes.sub(HIDDEN, value)
        return value


def _stands_out(code: str) -> bool:
    """Whether the code can be masked in prose: "7" or "A" cannot be told from a count or a word."""
    return len(code) >= (4 if code.isdecimal() else 2)

"""Labels for what people and models write. Rules only: no model sees a text before it is screened."""

from classroom.labelling.answers import Findings, inspect_answer, rules_hash
from classroom.labelling.reasons import ReasonClass, classify_reason, narrative_score
from classroom.labelling.screening import Screening, screen

__all__ = [
    "Findings",
    "ReasonClass",
    "Screening",
    "classify_reason",
    "inspect_answer",
    "narrative_score",
    "rules_hash",
    "screen",
]

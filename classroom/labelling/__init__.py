"""Labels for what people and models write. They are made on this computer, and need no Django."""

from classroom.labelling.answers import Findings, inspect_answer, rules_hash
from classroom.labelling.context import Context
from classroom.labelling.reasons import ReasonClass, classify_reason, narrative_score
from classroom.labelling.screening import Screening, screen, screen_answer, screen_by_rules

__all__ = [
    "Context",
    "Findings",
    "ReasonClass",
    "Screening",
    "classify_reason",
    "inspect_answer",
    "narrative_score",
    "rules_hash",
    "screen",
    "screen_answer",
    "screen_by_rules",
]

"""Labels for what teachers and pupils write. Rules only: no model sees a text before it is screened."""

from classroom.labelling.reasons import ReasonClass, classify_reason, narrative_score
from classroom.labelling.screening import Screening, screen

__all__ = ["ReasonClass", "Screening", "classify_reason", "narrative_score", "screen"]

"""Whether a reason tells what a reader would experience, or what the text lacks."""

import math
import re
from enum import StrEnum

from classroom.labelling.rulebook import languages_of, phrases
from classroom.labelling.spelling import fold, tidy

# Each kind of cue counts once. A reader who is only named is not enough: something must happen to them.
WEIGHTS = {
    "reader": 1.0,
    "encounter": 1.0,
    "experience": 2.0,
    "reaction": 1.0,
    "conjecture": 1.0,
    "fault": -0.75,
    "instruction": -0.75,
}
THRESHOLD = 1.6

_QUOTATION = re.compile(r"""(?<![A-Za-z])'[^'\n]{1,80}'(?![A-Za-z])|"[^"\n]{1,80}\"""")


class ReasonClass(StrEnum):
    NARRATIVE = "narrative"
    ACCURACY = "accuracy"


def narrative_score(text: str) -> float:
    """From 0 to 1, and narrative above 0.5. It ranks reasons, and is not a calibrated probability."""
    # Quoted words are the pupil's, and say nothing about the reason.
    folded = fold(_QUOTATION.sub('""', tidy(text)))
    cues: set[str] = set()
    for language in languages_of(folded):
        own = phrases("reasons", language, "aside").sub("_", folded)
        cues.update(cue for cue in WEIGHTS if phrases("reasons", language, cue).search(own))
    # "The date is missing, so parents will be lost" still tells a story.
    if {"reader", "experience"} <= cues or {"reader", "reaction", "conjecture"} <= cues:
        cues -= {"fault", "instruction"}
    return 1 / (1 + math.exp(THRESHOLD - sum(WEIGHTS[cue] for cue in cues)))


def classify_reason(text: str) -> ReasonClass:
    return ReasonClass.NARRATIVE if narrative_score(text) > 0.5 else ReasonClass.ACCURACY

from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    TURN_STARTED = auto()
    HINT_SHOWN = auto()
    EXERCISE_REPEATED = auto()
    ITEM_REGRADED = auto()
    ITEM_CONCEPT_CORRECTED = auto()

from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    TURN_STARTED = auto()
    EXERCISE_REPEATED = auto()
    ITEM_REGRADED = auto()
    ITEM_CONCEPT_CORRECTED = auto()

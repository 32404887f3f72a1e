from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    THRESHOLDS_CHANGED = auto()

from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    LEARNERS_MERGED = auto()

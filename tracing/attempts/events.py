from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    ATTEMPT_RECORDED = auto()
    ATTEMPTS_UPLOADED = auto()
    ATTEMPTS_IMPORTED = auto()
    IMPORT_UNDONE = auto()
    IMPORTED_LEARNERS_REMOVED = auto()
    CURRICULUM_CHANGED = auto()

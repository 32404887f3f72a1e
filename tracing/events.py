from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    ATTEMPTS_UPLOADED = auto()
    ATTEMPTS_IMPORTED = auto()
    ATTEMPT_RECORDED = auto()
    CURRICULUM_CHANGED = auto()
    MODEL_VERSION_ACTIVATED = auto()
    MODEL_VERSION_REFITTED = auto()
    THRESHOLDS_CHANGED = auto()

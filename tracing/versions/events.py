from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    MODEL_VERSION_ACTIVATED = auto()
    MODEL_VERSION_DECLINED = auto()

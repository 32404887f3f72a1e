from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    ATTEMPTS_UPLOADED = auto()
    ATTEMPTS_IMPORTED = auto()
    IMPORT_UNDONE = auto()
    IMPORTED_LEARNERS_REMOVED = auto()
    ATTEMPT_RECORDED = auto()
    CURRICULUM_CHANGED = auto()
    MODEL_VERSION_ACTIVATED = auto()
    MODEL_VERSION_REFITTED = auto()
    PRACTICE_GOALS_SET = auto()
    TURN_STARTED = auto()
    EXERCISE_REPEATED = auto()
    ITEM_REGRADED = auto()
    QUIZ_CREATED = auto()
    QUIZ_OPENED = auto()
    QUIZ_CLOSED = auto()
    PAPER_TEST_SAVED = auto()
    THRESHOLDS_CHANGED = auto()

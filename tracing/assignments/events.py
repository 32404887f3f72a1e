from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    PRACTICE_GOALS_SET = auto()
    QUIZ_CREATED = auto()
    QUIZ_OPENED = auto()
    QUIZ_CLOSED = auto()
    PAPER_TEST_SAVED = auto()

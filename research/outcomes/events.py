from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    TEST_OPENED = auto()
    TEST_CLOSED = auto()
    TEST_TAKEN_BACK = auto()
    TEST_FORMS_ASSIGNED = auto()
    TEST_FORM_CORRECTED = auto()
    TEST_ANSWERED = auto()
    TEST_SHEETS_IMPORTED = auto()
    TEST_IMPORT_UNDONE = auto()

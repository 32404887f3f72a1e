from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    CONSENT_RECORDED = auto()
    TEAM_RULE_CHOSEN = auto()
    ERASURE_REQUESTED = auto()
    ERASURE_FINISHED = auto()

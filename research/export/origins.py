"""The time, place and author of each kind of row, which alone decide whether it has consent."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Model

from agents.models import Feedback, Thread, Turn
from classroom.models import (
    Alert,
    Answer,
    Demonstration,
    Judgment,
    Learner,
    LessonRun,
    PeerReturn,
    PromptVersion,
    Reflection,
    Review,
    SelfTagging,
)
from research.consent.models import Erasure
from research.outcomes.models import TestAnswer
from tracing.models import Exercise


class Origin(NamedTuple):
    classroom: int
    time: datetime | None = None
    team: int | None = None
    learner: int | None = None
    run: int | None = None


class Paths(NamedTuple):
    """The look-ups from a model to the parts of its rows' origin."""

    classroom: str
    time: str = ""
    team: str = ""
    learner: str = ""
    run: str = ""

    def origin(self, values: dict[str, Any]) -> Origin:
        return Origin._make(values.get(path) for path in self)


_ACTIVITY = Paths("submission__team__classroom", "created_at", "submission__team", run="submission__run")
_LEARNERS = Paths("learner__classroom", learner="learner")

PATHS: dict[type[Model], Paths] = {
    Learner: Paths("classroom", learner="pk"),
    LessonRun: Paths("classroom", "opened_at", run="pk"),
    PromptVersion: Paths("team__classroom", "created_at", "team", run="submission__run"),
    Review: Paths("prompt__team__classroom", "created_at", "prompt__team", run="prompt__submission__run"),
    Demonstration: Paths("run__classroom", "created_at", run="run"),
    Answer: Paths("run__classroom", "created_at", "prompt__team", run="run"),
    Judgment: _ACTIVITY,
    Reflection: _ACTIVITY,
    SelfTagging: _ACTIVITY,
    PeerReturn: _ACTIVITY._replace(time="returned_at"),
    Alert: Paths("classroom", "created_at", "team", "learner"),
    Thread: Paths("classroom", "created_at", "team", "learner"),
    Turn: Paths("thread__classroom", "created_at", "thread__team", "thread__learner"),
    Feedback: _LEARNERS._replace(time="requested_at"),
    TestAnswer: _LEARNERS._replace(time="created_at"),
    Exercise: _LEARNERS,
    Erasure: _LEARNERS,
}

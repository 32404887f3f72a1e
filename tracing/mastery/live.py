"""Which live pages a change in mastery reaches."""

from classroom.models import Classroom
from core.live import notify


def notify_learners(classroom: Classroom) -> None:
    notify(classroom.topic, *(learner.topic for learner in classroom.learners.all()))

"""Each feature keeps its own tables; Django and other apps find them here."""

from classroom.events.models import Event
from classroom.gate.models.answers import Answer, Demonstration
from classroom.gate.models.prompts import PromptVersion, Review, Starter, Submission
from classroom.lessons.models.activities import Judgment, PeerReturn, Reflection, SelfTagging
from classroom.lessons.models.lessons import Course, Gate, Lesson, LessonRun, Mode, Phrase, Style
from classroom.people.models.cards import Card
from classroom.people.models.classrooms import (
    Classroom,
    Condition,
    Learner,
    Membership,
    School,
    Study,
    Team,
    User,
)
from classroom.people.models.slots import Activity, StudySlot
from classroom.safety.models import Alert, AlertNote, ErasedDraft
from classroom.safety.redactable import Flag, Redactable, Screened

__all__ = [
    "Activity",
    "Alert",
    "AlertNote",
    "Answer",
    "Card",
    "Classroom",
    "Condition",
    "Course",
    "Demonstration",
    "ErasedDraft",
    "Event",
    "Flag",
    "Gate",
    "Judgment",
    "Learner",
    "Lesson",
    "LessonRun",
    "Membership",
    "Mode",
    "PeerReturn",
    "Phrase",
    "PromptVersion",
    "Redactable",
    "Reflection",
    "Review",
    "School",
    "Screened",
    "SelfTagging",
    "Starter",
    "Study",
    "StudySlot",
    "Style",
    "Submission",
    "Team",
    "User",
]

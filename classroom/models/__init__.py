from classroom.models.activities import Judgment, PeerReturn, Reflection, SelfTagging
from classroom.models.answers import Answer, Demonstration
from classroom.models.cards import Card
from classroom.models.events import Event
from classroom.models.gate import PromptVersion, Review, Starter, Submission
from classroom.models.lessons import Course, Lesson, LessonRun, Mode, Phrase
from classroom.models.people import Classroom, Condition, Learner, Membership, School, Study, Team, User
from classroom.models.redactable import Flag, Redactable, Screened
from classroom.models.slots import Activity, StudySlot
from classroom.safety.models import Alert, AlertNote, ErasedDraft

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
    "Submission",
    "Team",
    "User",
]

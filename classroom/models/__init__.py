from classroom.models.activities import Judgment, PeerReturn, Reflection, SelfTagging
from classroom.models.alerts import Alert
from classroom.models.answers import Answer, Demonstration
from classroom.models.cards import Card
from classroom.models.events import Event
from classroom.models.gate import PromptVersion, Review, Starter, Submission
from classroom.models.lessons import Course, Lesson, LessonRun, Mode, Phrase
from classroom.models.people import Classroom, Condition, Learner, Membership, School, Study, Team, User
from classroom.models.redactable import Redactable
from classroom.models.slots import Activity, StudySlot

__all__ = [
    "Activity",
    "Alert",
    "Answer",
    "Card",
    "Classroom",
    "Condition",
    "Course",
    "Demonstration",
    "Event",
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
    "SelfTagging",
    "Starter",
    "Study",
    "StudySlot",
    "Submission",
    "Team",
    "User",
]

from classroom.models.cards import Card
from classroom.models.events import Event
from classroom.models.gate import Answer, PromptVersion, Review, Submission
from classroom.models.lessons import Course, Lesson, LessonRun, Mode
from classroom.models.people import Classroom, Condition, Learner, Membership, School, Study, Team, User
from classroom.models.redactable import Redactable

__all__ = [
    "Answer",
    "Card",
    "Classroom",
    "Condition",
    "Course",
    "Event",
    "Learner",
    "Lesson",
    "LessonRun",
    "Membership",
    "Mode",
    "PromptVersion",
    "Redactable",
    "Review",
    "School",
    "Study",
    "Submission",
    "Team",
    "User",
]

"""Each feature keeps its own admin pages; Django finds them here."""

from classroom.events import admin as events  # noqa: F401
from classroom.gate import admin as gate  # noqa: F401
from classroom.lessons.admin import activities, lessons  # noqa: F401
from classroom.people.admin import accounts, classrooms, teams  # noqa: F401
from classroom.safety import admin as safety  # noqa: F401

"""Each feature keeps its own admin pages; Django finds them here."""

import classroom.events.admin
import classroom.gate.admin
import classroom.lessons.admin.activities
import classroom.people.admin.accounts
import classroom.people.admin.classrooms
import classroom.people.admin.teams
import classroom.safety.admin  # noqa: F401

"""The REST routes for courses and their lessons."""

from rest_framework.routers import SimpleRouter

from agents.courses.api.courses import Courses
from agents.courses.api.lessons import Lessons

router = SimpleRouter(use_regex_path=False)
router.register("courses", Courses, "course")
router.register("lessons", Lessons, "lesson")

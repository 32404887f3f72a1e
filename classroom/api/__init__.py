"""The REST routes for classrooms and their lessons."""

from rest_framework.routers import SimpleRouter

from classroom.api import (
    activities,
    answers,
    classrooms,
    gate,
    lessons,
    people,
    runs,
    schools,
    screens,
)
from classroom.safety.api import Alerts

router = SimpleRouter(use_regex_path=False)
router.register("schools", schools.Schools, "school")
router.register("classrooms", classrooms.Classrooms, "classroom")
router.register("teams", people.Teams, "team")
router.register("learners", people.Learners, "learner")
router.register("courses", lessons.Courses, "course")
router.register("lessons", lessons.Lessons, "lesson")
router.register("lesson-runs", runs.LessonRuns, "lesson-run")
router.register("submissions", runs.Submissions, "submission")
router.register("team-screens", screens.TeamScreens, "team-screen")
router.register("prompts", gate.Prompts, "prompt")
router.register("reviews", gate.Reviews, "review")
router.register("answers", answers.Answers, "answer")
router.register("demonstrations", answers.Demonstrations, "demonstration")
router.register("judgments", activities.Judgments, "judgment")
router.register("reflections", activities.Reflections, "reflection")
router.register("self-taggings", activities.SelfTaggings, "self-tagging")
router.register("peer-returns", activities.PeerReturns, "peer-return")
router.register("alerts", Alerts, "alert")

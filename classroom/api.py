"""The REST routes for classrooms and their lessons."""

from rest_framework.routers import SimpleRouter

from classroom.gate.api import answers, prompts, screens
from classroom.lessons.api import activities, runs
from classroom.people.api import classrooms, schools, teams
from classroom.safety.api import Alerts

router = SimpleRouter(use_regex_path=False)
router.register("schools", schools.Schools, "school")
router.register("classrooms", classrooms.Classrooms, "classroom")
router.register("teams", teams.Teams, "team")
router.register("learners", teams.Learners, "learner")
router.register("lesson-runs", runs.LessonRuns, "lesson-run")
router.register("submissions", runs.Submissions, "submission")
router.register("team-screens", screens.TeamScreens, "team-screen")
router.register("learner-screens", screens.LearnerScreens, "learner-screen")
router.register("prompts", prompts.Prompts, "prompt")
router.register("reviews", prompts.Reviews, "review")
router.register("answers", answers.Answers, "answer")
router.register("demonstrations", answers.Demonstrations, "demonstration")
router.register("judgments", activities.Judgments, "judgment")
router.register("reflections", activities.Reflections, "reflection")
router.register("self-taggings", activities.SelfTaggings, "self-tagging")
router.register("peer-returns", activities.PeerReturns, "peer-return")
router.register("alerts", Alerts, "alert")

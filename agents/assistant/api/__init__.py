from rest_framework.routers import SimpleRouter

from agents.assistant.api.questions import Questions, Threads
from agents.assistant.api.trials import TrialQuestions

router = SimpleRouter(use_regex_path=False)
router.register("threads", Threads, "thread")
router.register("questions", Questions, "question")
router.register("trial-questions", TrialQuestions, "trial-question")

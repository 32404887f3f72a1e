from rest_framework.routers import SimpleRouter

from tracing.assignments.api import PracticePlans
from tracing.attempts.api import Attempts, ImportBatches
from tracing.mastery.api.infer import Infer
from tracing.mastery.api.mastery import Masteries
from tracing.versions.api import ModelVersions

router = SimpleRouter(use_regex_path=False)
router.register("attempts", Attempts, "attempt")
router.register("import-batches", ImportBatches, "import-batch")
router.register("mastery", Masteries, "mastery")
router.register("model-versions", ModelVersions, "model-version")
router.register("practice-plans", PracticePlans, "practice-plan")
router.register("infer", Infer, "infer")

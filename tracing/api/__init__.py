from rest_framework.routers import SimpleRouter

from tracing.api.attempts import Attempts, ImportBatches
from tracing.api.infer import Infer
from tracing.api.mastery import Masteries, ModelVersions

router = SimpleRouter(use_regex_path=False)
router.register("attempts", Attempts, "attempt")
router.register("import-batches", ImportBatches, "import-batch")
router.register("mastery", Masteries, "mastery")
router.register("model-versions", ModelVersions, "model-version")
router.register("infer", Infer, "infer")

from rest_framework.routers import SimpleRouter

from research.fidelity.api import Fidelity

router = SimpleRouter(use_regex_path=False)
router.register("fidelity", Fidelity, "fidelity")

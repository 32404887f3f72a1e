from rest_framework.routers import SimpleRouter

from research.export.api import Exports
from research.fidelity.api import Fidelity
from research.protocol.api import Studies

router = SimpleRouter(use_regex_path=False)
router.register("studies", Studies, "study")
router.register("exports", Exports, "export")
router.register("fidelity", Fidelity, "fidelity")

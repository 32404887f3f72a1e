from rest_framework.routers import SimpleRouter

from knowledge.curricula.api.concepts import Concepts, Edges
from knowledge.curricula.api.curricula import Curricula
from knowledge.items.api import Items

router = SimpleRouter(use_regex_path=False)
router.register("curricula", Curricula, "curriculum")
router.register("concepts", Concepts, "concept")
router.register("edges", Edges, "edge")
router.register("items", Items, "item")

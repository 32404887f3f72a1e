from rest_framework.routers import SimpleRouter

from knowledge.api.concepts import Concepts, Edges
from knowledge.api.curricula import Curricula
from knowledge.api.items import Items

router = SimpleRouter(use_regex_path=False)
router.register("curricula", Curricula, "curriculum")
router.register("concepts", Concepts, "concept")
router.register("edges", Edges, "edge")
router.register("items", Items, "item")

from rest_framework.routers import SimpleRouter

from knowledge.library.api.documents import Documents
from knowledge.library.api.libraries import Libraries

router = SimpleRouter(use_regex_path=False)
router.register("libraries", Libraries, "library")
router.register("documents", Documents, "document")

"""How a web process differs from a command. docs/benchmarks.md gives the figures."""

import asyncio
import gc
import sys

from django.conf import settings
from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation

from core.processes.open_files import allow_many_sockets
from tutorproject.server.environment import ASSET_DIR

# Connections not yet accepted. Beyond Twisted's 50, a tablet waits a second or more before trying again.
BACKLOG = 1024
# Longer than Caddy's two minutes. If we hung up first, a form on its way at that moment would be lost.
IDLE_CONNECTION_SECONDS = 130
# Often and briefly. At a command's threshold, each search would stop every page for 100 ms.
GARBAGE_THRESHOLDS = (3000, 5, 100)


def use_the_faster_event_loop() -> None:
    """Call before importing Daphne, which makes its loop at once."""
    if sys.platform != "win32":
        import uvloop

        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())


def tune_for_serving() -> None:
    allow_many_sockets()
    _load_what_a_lesson_needs()
    gc.set_threshold(*GARBAGE_THRESHOLDS)
    gc.freeze()  # What is loaded by now stays, and searching it for garbage would stall every page.


def _load_what_a_lesson_needs() -> None:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            reverse("team:home")
    templates = ASSET_DIR / "templates"
    for file in (templates / "classroom" / "gate").rglob("*.html"):
        get_template(file.relative_to(templates).as_posix())

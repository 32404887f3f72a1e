"""Live pages. A socket says only "changed"; the page then fetches its fragment again."""

from core.live.pages import render_live
from core.live.topics import notify

__all__ = ["notify", "render_live"]

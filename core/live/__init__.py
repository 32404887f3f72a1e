"""Live pages. A change gives its topic a new revision, and the topic's sockets are told of it.

A fragment that several devices show is rendered once and sent with the revision. A page that is sent only a
revision, has missed one, or has no socket fetches its own URL. So a lost message can only delay a page.
"""

from core.live.pages import SharedFragment, render_live
from core.live.topics import notify, part_of, recheck_accounts

__all__ = ["SharedFragment", "notify", "part_of", "recheck_accounts", "render_live"]

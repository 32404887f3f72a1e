from django.utils.translation import gettext as _

from core.errors import Refusal


def accept_text(text: str, *, limit: int, if_empty: str | None = None) -> str:
    """Typed text as it was typed, less the carriage returns that forms add. `if_empty` makes it required."""
    text = text.replace("\r\n", "\n")
    if if_empty and not text.strip():
        raise Refusal(if_empty)
    if len(text) > limit:
        raise Refusal(
            _("This text has %(length)d characters, and the limit is %(limit)d.")
            % {"length": len(text), "limit": limit}
        )
    if "\0" in text:
        raise Refusal(_("This text holds a character that cannot be stored."))
    return text

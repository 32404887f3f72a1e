import re

from django.utils.translation import gettext as _

from core.errors import Refusal

# These show as nothing, or reorder what is shown, yet a model reads them: controls, direction overrides,
# Unicode tags and the rarer variation selectors.
_HIDING = "\x01-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2061-\u206f\ufff9-\ufffb\U000e0000-\U000e0fff"
# Emoji and text pasted from a web page hold one or two of these together. A longer run can spell something.
_JOINING = "\u00ad\u034f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u2060\u3164\ufe00-\ufe0f\ufeff\uffa0"
_INVISIBLE = re.compile(f"[{_HIDING}]|[{_JOINING}]{{3}}")
# The only proper use of tags: the emoji flags of England, Scotland and Wales.
_FLAGS = re.compile(
    "|".join(
        "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
        for region in ("gbeng", "gbsct", "gbwls")
    )
)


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
    _refuse_invisible(_FLAGS.sub("\U0001f3f4", text))
    return text


def _refuse_invisible(text: str) -> None:
    if not (found := _INVISIBLE.search(text)):
        return
    if before := text[: found.start()].strip()[-12:]:
        message = _(
            "There are invisible characters after “%(words)s”. Delete that part and type it yourself."
        )
        raise Refusal(message % {"words": before})
    raise Refusal(_("This text begins with invisible characters. Delete it and type it yourself."))

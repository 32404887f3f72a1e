"""Checks on tags and reasons, shared by the teacher's returns and the teams' own."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from classroom.labelling import classify_reason
from classroom.models import Lesson, Starter
from core.errors import Refusal
from core.text.typed import accept_text

MAX_REASON_LENGTH = 1000


def accept_return(lesson: Lesson, tags: Iterable[str], reason: str, starter: str) -> dict[str, Any]:
    """Validate a return's tags and reason as `Reasoned` fields. No reason is refused for its class."""
    tags = accept_tags(tags, lesson, required=bool(lesson.tags))
    reason = accept_reason(reason)
    if reason in Starter.labels:
        raise Refusal(_("Finish the sentence that you started."))
    return {
        "tags": tags,
        "reason": reason,
        "reason_class": classify_reason(reason).value,
        "starter": starter if starter in Starter.values else "",
    }


def accept_tags(tags: Iterable[str], lesson: Lesson, *, required: bool) -> list[str]:
    """The chosen tags, named in either language, as the lesson's Korean names in the lesson's order."""
    chosen = {tag.casefold() for tag in tags}
    names = {tag.ko: {name.casefold() for name in tag if name} for tag in lesson.tag_phrases}
    if (required and not chosen) or chosen.difference(*names.values()):
        choices = ", ".join(map(str, lesson.tag_phrases))
        raise Refusal(_("Choose at least one of these tags: %(tags)s.") % {"tags": choices})
    return [korean for korean, spellings in names.items() if chosen & spellings]


def accept_reason(reason: str) -> str:
    return accept_text(reason, limit=MAX_REASON_LENGTH, if_empty=_("Write a reason.")).strip()

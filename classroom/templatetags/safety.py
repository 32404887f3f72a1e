import json
from collections.abc import Iterable

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from classroom.lessons.selectors.runs import is_chat
from classroom.models import Classroom, Flag, PromptVersion, Redactable, Review
from classroom.safety import selectors
from classroom.safety.screening import is_away

register = template.Library()


@register.filter
def flag_name(flag: str) -> str:
    return str(Flag(flag).label)


@register.filter
def flag_names(flags: Iterable[str]) -> str:
    return ", ".join(map(flag_name, flags))


@register.filter
def place_name(row: Redactable) -> str:
    if isinstance(row, PromptVersion) and is_chat(row.submission.run):
        return _("Message %(number)s") % {"number": row.number}
    if isinstance(row, PromptVersion):
        return _("Prompt, version %(number)d") % {"number": row.number}
    if isinstance(row, Review):
        return _("From the teacher")
    return str(capfirst(row._meta.verbose_name))


@register.simple_tag
def screening_is_away() -> bool:
    return is_away()


@register.simple_tag
def erased_drafts(classroom: Classroom) -> SafeString:
    """For `drafts.js`. It covers the whole classroom, since its teams share their tablets."""
    erasures = {key: erased_at.isoformat() for key, erased_at in selectors.erased_drafts(classroom)}
    return format_html('<span id="erased-drafts" data-erasures="{}" hidden></span>', json.dumps(erasures))

import json
from collections.abc import Iterable

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from classroom.models import Classroom, Flag, PromptVersion, Screened
from classroom.safety import selectors
from classroom.safety.copies import versions_holding

register = template.Library()


@register.filter
def flag_name(flag: str) -> str:
    return str(Flag(flag).label)


@register.filter
def flag_names(flags: Iterable[str]) -> str:
    return ", ".join(map(flag_name, flags))


@register.filter
def place_name(row: Screened) -> str:
    return str(row._meta.verbose_name)


@register.filter
def numbers_holding(prompts: Iterable[PromptVersion], erased: PromptVersion) -> str:
    """The other versions that would be erased with this one."""
    return ", ".join(str(prompt.number) for prompt in versions_holding(erased, prompts))


@register.simple_tag
def erased_drafts(classroom: Classroom) -> SafeString:
    """For `drafts.js`. It covers the whole classroom, since its teams share their tablets."""
    erasures = {key: erased_at.isoformat() for key, erased_at in selectors.erased_drafts(classroom)}
    return format_html('<span id="erased-drafts" data-erasures="{}" hidden></span>', json.dumps(erasures))

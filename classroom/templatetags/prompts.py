import re
from difflib import SequenceMatcher

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from classroom.models import Starter

register = template.Library()

_WORD = re.compile(r"\s*\S+")


@register.filter
def changes_from(text: str, earlier: str) -> SafeString:
    """`text`, with the words added since `earlier` in <ins> and those dropped in <del>."""
    old, new = _WORD.findall(earlier), _WORD.findall(text)
    matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new])
    pieces = []
    for change, old_start, old_end, start, end in matcher.get_opcodes():
        dropped, written = "".join(old[old_start:old_end]), "".join(new[start:end])
        if change in {"delete", "replace"}:
            pieces.append(format_html("<del>{}</del>", dropped))
        if change in {"insert", "replace"}:
            pieces.append(format_html("<ins>{}</ins>", written))
        if change == "equal":
            pieces.append(format_html("{}", written))
    return format_html_join("", "{}", ([piece] for piece in pieces))


@register.simple_tag
def reason_starters() -> list[Starter]:
    return list(Starter)

import re
from difflib import SequenceMatcher

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from classroom.gate.actions.prompts import MAX_PROMPT_LENGTH
from classroom.gate.changes import Passage, passages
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


@register.filter
def phrases_changed_from(text: str, earlier: str) -> SafeString:
    """As `changes_from`, for a draft of many sentences: neighbouring changes are joined into one phrase."""
    return format_html_join("", "{}", ([_marked(passage)] for passage in passages(earlier, text)))


def _marked(passage: Passage) -> str:
    if not passage.is_changed:
        return passage.new
    shown = passage.new or passage.old
    space = shown[: len(shown) - len(shown.lstrip())]
    marks = [(tag, words.lstrip()) for tag, words in (("del", passage.old), ("ins", passage.new)) if words]
    return format_html("{}{}", space, format_html_join(" ", "<{0}>{1}</{0}>", marks))


@register.filter
def ending(text: str, length: int) -> str:
    """A reply's last words, which are what the next message answers."""
    return text if len(text) <= length else f"…{text[-length:]}"


@register.simple_tag
def max_prompt_length() -> int:
    return MAX_PROMPT_LENGTH


@register.simple_tag
def reason_starters() -> list[Starter]:
    return list(Starter)

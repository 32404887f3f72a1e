import re
from functools import lru_cache

import nh3
from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

register = template.Library()

_TIMES = re.compile(r"(?<=[0-9A-Za-z)])\*(?=[0-9A-Za-z(])|(?<=\d)\*\*(?=\d)|(?<=\w)\*(?=\d)")
_BOLD = re.compile(r"\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*(?=[가-힣])")


def _keep_multiplication(state: StateInline, silent: bool) -> bool:
    """CommonMark would show 2*3*4 as 234."""
    if not (match := _TIMES.match(state.src, state.pos)):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _bold_before_particle(state: StateInline, silent: bool) -> bool:
    """CommonMark does not close the bold in **50%**를, between punctuation and a letter."""
    if not (match := _BOLD.match(state.src, state.pos)):
        return False
    if not silent:
        state.push("strong_open", "strong", 1)
        state.push("text", "", 0).content = match[1]
        state.push("strong_close", "strong", -1)
    state.pos = match.end()
    return True


# No links or pictures: a model's answer must not lead a child elsewhere, or make a tablet fetch anything.
_parser = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
)
_parser.inline.ruler.before("emphasis", "multiplication", _keep_multiplication)
_parser.inline.ruler.before("emphasis", "bold_before_particle", _bold_before_particle)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_as_html(str(text)))


@lru_cache(maxsize=256)  # The team's page and the desk show the same answer, again and again.
def _as_html(text: str) -> str:
    return nh3.clean(_parser.render(text), attributes={"ol": {"start"}})

import re
from difflib import SequenceMatcher

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from classroom.gate.actions.prompts import MAX_PROMPT_LENGTH
from classroom.gate.changes import Passage, passages
from classroom.gate.paper import OnPaper, PrintedWriting
from classroom.lessons.models.lessons import LIST_MARKER
from classroom.models import Lesson, LessonRun, Phrase, Screened, Starter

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


@register.filter
def on_paper(row: Screened, writing: PrintedWriting) -> OnPaper:
    return writing.on_paper(row)


@register.filter
def masked(text: str, paper: OnPaper) -> str:
    return paper.masks.get(text, text)


@register.filter
def has_own_marker(line: Phrase) -> bool:
    return bool(LIST_MARKER.match(str(line)))


@register.filter
def question_before_opening(lesson: Lesson, run: LessonRun | None) -> str:
    """`run` is the one that is open for the class."""
    if run and (run.lesson.course_id, run.lesson.number) == (lesson.course_id, lesson.number):
        return _("Open this version? Pupils keep their work, but what is waiting must be sent again.")
    return _("Open this lesson? The one that is open now will close, and its waiting prompts will expire.")


@register.simple_tag
def max_prompt_length() -> int:
    return MAX_PROMPT_LENGTH


@register.simple_tag
def reason_starters() -> list[Starter]:
    return list(Starter)

"""Questions that a pupil can ask with a tap."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from agents.assistant.memory import Memory
from agents.models import Turn
from knowledge.library.models import Library, Status
from knowledge.library.savings.selectors import accounts_in
from knowledge.library.search.products import group
from knowledge.library.search.records import Source

STARTERS = 4


@dataclass(frozen=True)
class Suggestions:
    title: str
    # Each is a button's label and the question that it asks.
    choices: list[tuple[str, str]]


def suggestions_for(library: Library, latest: Turn | None) -> Suggestions | None:
    """Ways to begin, or the candidates that the last answer listed."""
    if latest is None:
        title, choices = _("You could start with"), _starters(library)
    else:
        memory = Memory.from_json(latest.memory)
        listed = memory.listed if latest.surveyed or (memory.wish and latest.answerable) else []
        title, choices = _("Choose one to hear more"), [(each.title, _about(each.title)) for each in listed]
    return Suggestions(title, choices) if choices else None


def _starters(library: Library) -> list[tuple[str, str]]:
    names = library.documents.filter(status=Status.READY).values_list("pk", "name")
    products = group([Source(pk, name, "", []) for pk, name in names])
    titles = dict.fromkeys(product.title for product in products if not product.is_general)
    questions = [_about(title) for title in titles]
    if len(accounts_in(library)) > 1:
        questions.insert(0, _("Which savings accounts suit me?"))
    return [(question, question) for question in questions[:STARTERS]]


def _about(title: str) -> str:
    return _("Tell me about %(title)s") % {"title": title}

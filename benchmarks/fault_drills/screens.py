"""What a page shows of each team's prompts, and what the database says that it should."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml.html import HtmlElement

from benchmarks.fault_drills.provider import REPLY_MARK
from classroom.models import Classroom, PromptVersion


class Version(NamedTuple):
    number: int
    status: str
    # "waiting", "failed", or the marks of the replies. Empty unless the prompt was passed.
    answer: str

    @property
    def is_over(self) -> bool:
        return self.status != "pending" and self.answer not in {"waiting", "failed"}


# By team number. The desk shows only each team's latest version.
Screen = dict[int, list[Version]]


def on_tablet(team: int, region: HtmlElement) -> Screen:
    return {team: [_version(item, item.find(".//h2")) for item in region.xpath(".//*[@id='timeline']/li")]}


def on_desk(region: HtmlElement) -> Screen:
    return {
        int(card.get("id").removeprefix("team-")): [
            _version(card, label) for label in card.xpath(".//h3/small[not(@class)]")
        ]
        for card in region.xpath(".//*[@id='teams']/article")
    }


def stored(classroom: Classroom) -> Screen:
    rows = PromptVersion.objects.filter(team__classroom=classroom).order_by("number")
    screen = defaultdict(list)
    for team, number, status, state, text in rows.values_list(
        "team__number", "number", "status", "answer__status", "answer__text"
    ):
        screen[team].append(Version(number, status, _marks(text) if state == "ready" else state or ""))
    return screen


def _version(element: HtmlElement, label: HtmlElement) -> Version:
    number = int(re.sub(r"\D", "", label.text_content()))
    # During the grace period the desk's badge has no status of its own.
    status = next(iter(set(element.find_class("badge")[0].classes) - {"badge"}), "pending")
    if status != "passed":
        return Version(number, status, "")
    if replies := element.find_class("prose"):
        return Version(number, status, _marks(" ".join(reply.text_content() for reply in replies)))
    return Version(number, status, "waiting" if element.find_class("working") else "failed")


def _marks(text: str) -> str:
    return " ".join(REPLY_MARK.findall(text))

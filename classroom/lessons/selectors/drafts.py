"""What a team wrote in a lesson, in order: which texts are drafts, and which earlier one each revises."""

import re
from dataclasses import dataclass
from functools import cached_property

from classroom.lessons.selectors.work import TeamWork, Version
from classroom.models import Lesson, PromptVersion, Style

Status = PromptVersion.Status

# A Korean word counts by its first two syllables, so that another particle or ending leaves it the same.
_STEM = re.compile(r"\b(?:[가-힣]{1,2}|\w+)")
# The share of the shorter text's words that the other must have too. With fewer, marking changes is no help.
LEAST_SHARED = 0.4
_NEVER_SENT = {Status.RETURNED, Status.HELD, Status.WITHDRAWN, Status.EXPIRED}


@dataclass(eq=False)
class Turn:
    version: Version
    # Among the drafts, from 1. None for a remark between drafts.
    number: int | None
    # The draft that it may be a new wording of.
    follows: "Turn | None" = None

    @property
    def prompt(self) -> PromptVersion:
        return self.version.prompt

    @property
    def is_quotable(self) -> bool:
        """Flagged, blocked or erased words must not come back, unmarked, as another draft's changes."""
        return not (self.prompt.redacted_at or self.prompt.is_left_out_of_print)

    @cached_property
    def revises(self) -> "Turn | None":
        return self.follows if self.follows and _are_alike(self.follows.prompt, self.prompt) else None


@dataclass
class Writing:
    work: TeamWork

    @property
    def lesson(self) -> Lesson:
        return self.work.run.lesson

    @property
    def is_in_drafts(self) -> bool:
        """Otherwise it is a conversation whose messages follow one another."""
        return self.lesson.style == Style.FEEDBACK or not self.lesson.is_conversation

    @cached_property
    def turns(self) -> list[Turn]:
        turns, count, standing = [], 0, None
        for version in self.work.all_versions:
            if standing and self._is_remark(version.prompt, standing.prompt):
                turns.append(Turn(version, None))
                continue
            count += 1
            turns.append(turn := Turn(version, count, standing))
            if not self.is_in_drafts and turn.prompt.sent_text is not None:
                standing = None  # What comes next follows it up.
            elif turn.is_quotable:
                standing = turn
        return turns

    @property
    def latest(self) -> Turn | None:
        return self.turns[-1] if self.turns else None

    @property
    def drafts(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.number]

    @property
    def first(self) -> Turn | None:
        return next((turn for turn in self.drafts if turn.is_quotable), None)

    @property
    def last(self) -> Turn | None:
        return next((turn for turn in reversed(self.drafts) if turn.is_quotable), None)

    @property
    def last_against_first(self) -> Turn | None:
        first, last = self.first, self.last
        return Turn(last.version, last.number, first) if last and last is not first else None

    @property
    def text_for_the_box(self) -> str:
        """A message that did not get through, or else the draft to go on with."""
        latest = self.work.last_written
        if latest and latest.status in _NEVER_SENT and latest.shown_to_pupils:
            return latest.shown_to_pupils
        drafts = [turn.prompt for turn in self.drafts] if self.is_in_drafts else []
        texts = (each.shown_to_pupils for each in reversed(drafts) if each.status != Status.BLOCKED)
        return next(filter(None, texts), "")

    def _is_remark(self, prompt: PromptVersion, draft: PromptVersion) -> bool:
        """Where feedback is a conversation, a short question about it must not take the draft's place."""
        if not (self.lesson.is_conversation and self.is_in_drafts and prompt.text):
            return False
        is_short = len(prompt.text) < len(draft.text) / 2
        return is_short and (prompt.text.rstrip().endswith("?") or not _are_alike(draft, prompt))


def _are_alike(first: PromptVersion, second: PromptVersion) -> bool:
    ours, theirs = (set(_STEM.findall(each.text.casefold())) for each in (first, second))
    return bool(shared := ours & theirs) and len(shared) >= LEAST_SHARED * min(len(ours), len(theirs))

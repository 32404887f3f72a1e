"""What a team wrote in a lesson, in order: which texts are drafts, and which earlier one each revises."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from classroom.lessons.selectors.work import TeamWork, Version
from classroom.models import Answer, Lesson, PromptVersion, Style

Status = PromptVersion.Status

# A Korean word counts by its first two syllables, so that another particle or ending leaves it the same.
_STEM = re.compile(r"\b(?:[가-힣]{1,2}|\w+)")
# The share of the shorter text's words that the other must have too. With fewer, marking changes is no help.
LEAST_SHARED = 0.4
_NEVER_SENT = {Status.RETURNED, Status.HELD, Status.WITHDRAWN, Status.EXPIRED}


@dataclass(eq=False)
class Turn:
    version: Version
    # Among the drafts, from 1. None for a question about the draft.
    number: int | None
    # Whether its words may come back, unmarked, as another draft's changes.
    is_quotable: bool
    # The draft that it may be a new wording of.
    follows: "Turn | None" = None

    @property
    def prompt(self) -> PromptVersion:
        return self.version.prompt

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

    @property
    def keeps_personal_drafts(self) -> bool:
        """Whether a draft counts in spite of a name in it. In a study and in prompt practice it does not."""
        return self.work.is_chat

    def is_quotable(self, prompt: PromptVersion) -> bool:
        if prompt.redacted_at or prompt.status == Status.BLOCKED or prompt.is_alarming:
            return False
        return self.keeps_personal_drafts or not prompt.personal_data

    @cached_property
    def turns(self) -> list[Turn]:
        turns, count, standing = [], 0, None
        for version in self.work.all_versions:
            is_quotable = self.is_quotable(version.prompt)
            if version.prompt.is_question:
                turns.append(Turn(version, None, is_quotable))
                continue
            count += 1
            turns.append(turn := Turn(version, count, is_quotable, standing))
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
        return replace(last, follows=first) if last and last is not first else None

    @property
    def latest_draft(self) -> PromptVersion | None:
        """Unlike `last`, whatever became of it."""
        return drafts[-1].prompt if (drafts := self.drafts) else None

    @property
    def text_for_the_box(self) -> str:
        """The draft to go on with, or else a message that did not get through."""
        if not self.is_in_drafts:
            return _to_reword(self.latest_draft)
        drafts = (turn.prompt for turn in reversed(self.drafts) if turn.prompt.status != Status.BLOCKED)
        return next(filter(None, (each.shown_to_pupils for each in drafts)), "")

    @property
    def question_for_the_box(self) -> str:
        latest = self.work.last_written
        return _to_reword(latest) if latest and latest.is_question else ""


def _to_reword(prompt: PromptVersion | None) -> str:
    if prompt is None:
        return ""
    is_declined = hasattr(prompt, "answer") and prompt.answer.failure == Answer.Failure.DECLINED
    return prompt.shown_to_pupils if is_declined or prompt.status in _NEVER_SENT else ""


def _are_alike(first: PromptVersion, second: PromptVersion) -> bool:
    ours, theirs = (set(_STEM.findall(each.text.casefold())) for each in (first, second))
    return bool(shared := ours & theirs) and len(shared) >= LEAST_SHARED * min(len(ours), len(theirs))

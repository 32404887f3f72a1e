"""A writer's work as it is printed: personal details are masked, and what is alarming is left out."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.conf import settings

from classroom.labelling.masking import mask
from classroom.labelling.spelling import tidy
from classroom.lessons.selectors.drafts import Writing
from classroom.models import Answer, Flag, PromptVersion, Screened
from classroom.safety.screening import LONG_WAIT_SECONDS
from core.language import Reader, Unavailable

# Stands for a detail until it is labelled in the page's language. No stored text holds a null.
_MARK = re.compile(r"\[\0(\w+)\]")


class OnPaper(NamedTuple):
    is_left_out: bool
    # If it is printed masked: each of the writer's texts as it is printed, by the text as it was written.
    masks: dict[str, str]


class PrintedWriting(Writing):
    @property
    def keeps_personal_drafts(self) -> bool:
        return self._masks is not None

    def on_paper(self, row: Screened) -> OnPaper:
        if self._masks and row in self._maskable:
            return OnPaper(False, self._masks)
        return OnPaper(row.is_left_out_of_print, {})

    @cached_property
    def _maskable(self) -> set[Screened]:
        return {
            row for prompt in self.work.history for row in _rows_of(prompt) if _can_be_masked(row, prompt)
        }

    @cached_property
    def _masks(self) -> dict[str, str] | None:
        """Empty if nothing needs masking. None if details cannot be masked, and their texts are left out."""
        if not self.work.is_chat:
            return None
        rows = [row for prompt in self.work.history for row in _rows_of(prompt)]
        try:
            return dict(_masked_in_order(rows)) if any(row.personal_data for row in rows) else {}
        except Unavailable:
            return None


def _rows_of(prompt: PromptVersion) -> list[Screened]:
    rows: list[Screened] = [prompt, *prompt.reviews.all()]
    return [row for row in [*rows, *([prompt.answer] if hasattr(prompt, "answer") else [])] if row.written]


def _can_be_masked(row: Screened, prompt: PromptVersion) -> bool:
    is_withheld = isinstance(row, Answer) and row.is_withheld
    return not (
        is_withheld or row.is_alarming or prompt.is_alarming or prompt.status == prompt.Status.BLOCKED
    )


def _masked_in_order(rows: list[Screened]) -> Iterator[tuple[str, str]]:
    """A detail is looked for in all that follows it, since replies, reasons and revisions repeat it."""
    kinds: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    for row in rows:
        kinds = kinds.union(row.personal_data)
        sought, has_name = kinds.difference(row.mistaken_flags), Flag.NAME in row.flags
        for text in row.options if isinstance(row, Answer) else [row.written]:
            # Masking drops empty lines, which an answer's Markdown needs.
            parts = text.split("\n\n") if isinstance(row, Answer) else [text]
            marked = "\n\n".join(_marked(part, sought, names, has_name) for part in parts) if sought else text
            if has_name:
                names |= _names_taken_from(text, marked)
            yield text, _MARK.sub(lambda mark: f"[{Flag(mark[1]).label}]", marked)


@lru_cache(maxsize=2048)  # The page is live, and the model would read a whole class's work at each change.
def _marked(text: str, kinds: frozenset[str], names: frozenset[str], has_name: bool) -> str:
    reader = Reader(settings.READING_MODELS, background=True, patience=LONG_WAIT_SECONDS)
    marks = {kind: f"\0{kind}" for kind in kinds}
    # Told of a name that it cannot place, `mask` hides every word of a name's shape, such as 이겼다.
    has_name = has_name and not any(name in text for name in names)
    return mask(text, marks, known=dict.fromkeys(names, Flag.NAME.value), reader=reader, has_name=has_name)


def _names_taken_from(text: str, marked: str) -> set[str]:
    plain, holed = tidy(text), _MARK.sub(lambda mark: "\0" if mark[1] == Flag.NAME else "\1", marked)
    steps = SequenceMatcher(None, plain, holed, autojunk=False).get_opcodes()
    return {plain[start:end] for _tag, start, end, at, to in steps if holed[at:to] == "\0"}

"""Whether a text may be exported. What answers or quotes a withheld text is withheld with it."""

from collections.abc import Iterator
from functools import cached_property

from django.db import models
from django.utils.translation import pgettext_lazy

from agents.models import Turn
from classroom.models import Answer, Demonstration, PromptVersion
from classroom.safety.redactable import Screened
from classroom.safety.selectors import unscreened_is_withheld
from research.export.admission import Admission
from research.export.columns import DERIVED, Column, Record
from research.export.origins import PATHS, Origin


class TextStatus(models.TextChoices):
    PRESENT = "present", pgettext_lazy("exported text", "Included")
    BLANK = "blank", pgettext_lazy("exported text", "Nothing was written")
    NO_CONSENT = "withheld_consent", pgettext_lazy("exported text", "Withheld under the consent rule")
    FLAGGED = "withheld_flagged", pgettext_lazy("exported text", "Withheld: flagged by screening")
    UNSCREENED = "withheld_unscreened", pgettext_lazy("exported text", "Withheld: not yet screened")
    DEPENDENT = "withheld_source", pgettext_lazy("exported text", "Withheld: may quote an erased text")
    REDACTED = "redacted", pgettext_lazy("exported text", "Redacted")
    ELSEWHERE = "not_exported", pgettext_lazy("exported text", "Not exported for this kind of call")


TEXT_STATUS = Column(
    "text_status", TextStatus, "Why the text is empty, if it is", "글이 비어 있는 까닭", DERIVED
)
FLAGS = ("redacted_at", "personal_data", "shows_distress", "is_harmful", "is_unscreened")


class Texts:
    """The status of each text that others depend on, by id. A row that is left out altogether has none."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission

    @cached_property
    def prompts(self) -> dict[int, TextStatus]:
        return {row["pk"]: self.status(origin, row) for origin, row in self._admitted(PromptVersion)}

    @cached_property
    def demonstrations(self) -> dict[int, TextStatus]:
        return {row["pk"]: self.status(origin, row) for origin, row in self._admitted(Demonstration)}

    @cached_property
    def answers(self) -> dict[int, TextStatus]:
        statuses = {}
        rows = self._admission.values(Answer.objects.all(), PATHS[Answer], "prompt", "demonstration", *FLAGS)
        for origin, row in rows:
            question = self.prompts.get(row["prompt"]) or self.demonstrations.get(row["demonstration"])
            if question and self._admission.admits(origin):
                statuses[row["pk"]] = self.status(origin, row, source=question)
        return statuses

    @cached_property
    def turns(self) -> dict[int, TextStatus]:
        """The model sees a conversation's earlier turns, so one without consent withholds the rest."""
        statuses, closed = {}, set()
        for origin, row in self._admission.values(Turn.objects.all(), PATHS[Turn], "thread", *FLAGS):
            if not self._has_consent(origin):
                closed.add(row["thread"])
            if self._admission.admits(origin):
                earlier = TextStatus.NO_CONSENT if row["thread"] in closed else TextStatus.PRESENT
                statuses[row["pk"]] = self.status(origin, row, source=earlier)
        return statuses

    def status(self, origin: Origin, row: Record, *, source: TextStatus = TextStatus.PRESENT) -> TextStatus:
        if row["redacted_at"]:
            return TextStatus.REDACTED
        if not self._has_consent(origin):
            return TextStatus.NO_CONSENT
        if row.get("personal_data") or row.get("shows_distress") or row.get("is_harmful"):
            return TextStatus.FLAGGED
        if row.get("is_unscreened") and unscreened_is_withheld():
            return TextStatus.UNSCREENED
        return TextStatus.DEPENDENT if source == TextStatus.REDACTED else source

    def screened(self, record: Record, column: str, *, source: TextStatus = TextStatus.PRESENT) -> Record:
        """The record with its text status, for a text that no other depends on. It must have `FLAGS`."""
        return with_status(record, self.status(record["origin"], record, source=source), column)

    def _has_consent(self, origin: Origin) -> bool:
        if origin.team and origin.time and not origin.learner:
            return self._admission.shared_work.may_use_text(origin.team, origin.time)
        return self._admission.admits(origin)

    def _admitted(self, model: type[Screened]) -> Iterator[tuple[Origin, Record]]:
        rows = self._admission.values(model._default_manager.all(), PATHS[model], *FLAGS)
        return ((origin, row) for origin, row in rows if self._admission.admits(origin))


def with_status(record: Record, status: TextStatus, *text_columns: str) -> Record:
    """The record with its `text_status`, and without its texts unless that allows them."""
    if status != TextStatus.PRESENT:
        record = record | dict.fromkeys(text_columns)
    elif not any(record[name] for name in text_columns):
        status = TextStatus.BLANK
    return record | {"text_status": status.value}

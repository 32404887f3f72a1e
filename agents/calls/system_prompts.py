"""Which wording a call gets: its study's, Langfuse's, the administrator's choice, or the shipped one."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext as _

from agents.models import PromptChoice, Purpose, SystemPrompt
from agents.observability import outbox
from classroom.models import User
from core.text.typed import accept_text

PROMPT_DIR = Path(__file__).parent / "prompts"
# The lesson-answer prompt is a study's instrument, so only a study's protocol rewords it.
EDITABLE = [Purpose.DIAGNOSIS, Purpose.FEEDBACK]
TEXT_LIMIT = 20_000


class InUse(NamedTuple):
    prompt: SystemPrompt
    registry_version: int | None = None


def in_use(purpose: Purpose, *, study_id: int | None = None) -> InUse:
    """Reads the stored copy of Langfuse's wording, and never Langfuse itself."""
    if study_id and (pinned := SystemPrompt.objects.filter(purpose=purpose, pins__study=study_id).first()):
        return InUse(pinned)
    choice = _choice_for(purpose)
    if choice and choice.registered and outbox.is_configured():
        return InUse(choice.registered, choice.registry_version)
    return InUse(own_prompt(purpose))


def current_system_prompt(purpose: Purpose) -> SystemPrompt:
    return in_use(purpose).prompt


def own_prompt(purpose: Purpose) -> SystemPrompt:
    """The wording to use when Langfuse has none."""
    choice = _choice_for(purpose)
    return choice.chosen if choice and choice.chosen else shipped_prompt(purpose)


def shipped_prompt(purpose: Purpose) -> SystemPrompt:
    text = (PROMPT_DIR / f"{purpose}.txt").read_text(encoding="utf-8").strip()
    return stored_prompt(purpose, text, SystemPrompt.Source.SHIPPED)


def accept_wording(text: str) -> str:
    return accept_text(text, limit=TEXT_LIMIT, if_empty=_("Write the prompt's text.")).strip()


def _choice_for(purpose: Purpose) -> PromptChoice | None:
    if purpose not in EDITABLE:
        return None
    return PromptChoice.objects.select_related("chosen", "registered").filter(purpose=purpose).first()


def stored_prompt(purpose: Purpose, text: str, source: str, *, author: User | None = None) -> SystemPrompt:
    """A wording that this database has not seen becomes the next version."""
    next_version = SystemPrompt.objects.filter(purpose=purpose).count() + 1
    return SystemPrompt.objects.get_or_create(
        purpose=purpose,
        sha256=hashlib.sha256(text.encode()).hexdigest(),
        defaults={"text": text, "version": next_version, "source": source, "author": author},
    )[0]

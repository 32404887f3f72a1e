"""Which wording a call gets: its study's, Langfuse's, the administrator's choice, or the shipped one."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from agents.models import PromptChoice, PromptPin, Purpose, SystemPrompt
from agents.observability import outbox
from classroom.models import Study, User
from core.errors import Forbidden, Refusal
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
    return _stored(purpose, text, SystemPrompt.Source.SHIPPED)


@transaction.atomic
def add_version(purpose: Purpose, text: str, *, by: User) -> SystemPrompt:
    """Store a wording and choose it. One that is already stored keeps its number."""
    shipped_prompt(purpose)  # So that it comes first, and is there to go back to.
    prompt = _stored(purpose, accept_wording(text), SystemPrompt.Source.ADMIN, author=by)
    choose_version(prompt, by=by)
    return prompt


def choose_version(prompt: SystemPrompt, *, by: User) -> None:
    """Choosing the shipped wording also means following it through upgrades."""
    if not by.is_superuser:
        raise Forbidden(_("Only an administrator can change a system prompt."))
    purpose = Purpose(prompt.purpose)
    if purpose not in EDITABLE:
        raise Refusal(_("Only the diagnosis and feedback prompts can be changed."))
    chosen = None if prompt == shipped_prompt(purpose) else prompt
    PromptChoice.objects.update_or_create(purpose=purpose, defaults={"chosen": chosen})


def study_prompt(purpose: Purpose, text: str, *, by: User | None) -> SystemPrompt:
    """Store a protocol's wording, without putting it to use."""
    shipped_prompt(purpose)
    return _stored(purpose, text, SystemPrompt.Source.ADMIN, author=by)


def pin_for_study(study: Study, purpose: Purpose, text: str, *, by: User | None) -> None:
    prompt = study_prompt(purpose, text, by=by)
    PromptPin.objects.update_or_create(study=study, purpose=purpose, defaults={"prompt": prompt})


def follow_registry(purpose: Purpose, text: str, version: int) -> None:
    shipped_prompt(purpose)
    prompt = _stored(purpose, accept_wording(text), SystemPrompt.Source.LANGFUSE)
    if in_use(purpose) != (prompt, version):
        copy = {"registered": prompt, "registry_version": version}
        PromptChoice.objects.update_or_create(purpose=purpose, defaults=copy)


def leave_registry(purpose: Purpose) -> None:
    PromptChoice.objects.filter(purpose=purpose).update(registered=None, registry_version=None)


def accept_wording(text: str) -> str:
    return accept_text(text, limit=TEXT_LIMIT, if_empty=_("Write the prompt's text.")).strip()


def _choice_for(purpose: Purpose) -> PromptChoice | None:
    if purpose not in EDITABLE:
        return None
    return PromptChoice.objects.select_related("chosen", "registered").filter(purpose=purpose).first()


def _stored(purpose: Purpose, text: str, source: str, *, author: User | None = None) -> SystemPrompt:
    """A wording that this database has not seen becomes the next version."""
    next_version = SystemPrompt.objects.filter(purpose=purpose).count() + 1
    return SystemPrompt.objects.get_or_create(
        purpose=purpose,
        sha256=hashlib.sha256(text.encode()).hexdigest(),
        defaults={"text": text, "version": next_version, "source": source, "author": author},
    )[0]

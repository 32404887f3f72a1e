"""Storing a system prompt's wordings, and choosing the one that calls get."""

from django.db import transaction
from django.utils.translation import gettext as _

from agents.calls.system_prompts import EDITABLE, accept_wording, in_use, shipped_prompt, stored_prompt
from agents.models import PromptChoice, PromptPin, Purpose, SystemPrompt
from classroom.models import Study, User
from core.errors import Forbidden, Refusal


@transaction.atomic
def add_version(purpose: Purpose, text: str, *, by: User) -> SystemPrompt:
    """Store a wording and choose it. One that is already stored keeps its number."""
    shipped_prompt(purpose)  # Store the shipped wording first, so that it can be restored.
    prompt = stored_prompt(purpose, accept_wording(text), SystemPrompt.Source.ADMIN, author=by)
    choose_version(prompt, by=by)
    return prompt


def choose_version(prompt: SystemPrompt, *, by: User) -> None:
    """Use this wording. If it is the shipped one, later releases' wordings are used too."""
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
    return stored_prompt(purpose, text, SystemPrompt.Source.ADMIN, author=by)


def pin_for_study(study: Study, purpose: Purpose, text: str, *, by: User | None) -> None:
    prompt = study_prompt(purpose, text, by=by)
    PromptPin.objects.update_or_create(study=study, purpose=purpose, defaults={"prompt": prompt})


def follow_registry(purpose: Purpose, text: str, version: int) -> None:
    shipped_prompt(purpose)
    prompt = stored_prompt(purpose, accept_wording(text), SystemPrompt.Source.LANGFUSE)
    if in_use(purpose) != (prompt, version):
        copy = {"registered": prompt, "registry_version": version}
        PromptChoice.objects.update_or_create(purpose=purpose, defaults=copy)


def leave_registry(purpose: Purpose) -> None:
    PromptChoice.objects.filter(purpose=purpose).update(registered=None, registry_version=None)

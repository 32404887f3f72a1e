"""Which model a classroom uses, and whether it can be called."""

from decimal import Decimal

from django.conf import settings
from django.utils.translation import gettext as _

from agents.calls.aliases import model_id_problem
from agents.models import ModelProfile, Provider
from classroom.models import Classroom, Study


def default_profile() -> ModelProfile:
    """The profile that the environment describes. Earlier ones stay, for the studies that pinned them."""
    if settings.GENERATOR == Provider.NULL:
        return ModelProfile.objects.get_or_create(provider=Provider.NULL, model_id="", temperature=None)[0]
    profile, _created = ModelProfile.objects.get_or_create(
        provider=settings.GENERATOR,
        model_id=settings.PROVIDERS[settings.GENERATOR]["model"],
        temperature=settings.MODEL_TEMPERATURE,
    )
    for field, price in [
        ("input_price", settings.MODEL_INPUT_PRICE),
        ("output_price", settings.MODEL_OUTPUT_PRICE),
    ]:
        if price is not None and getattr(profile, field) != Decimal(f"{price:.4f}"):
            setattr(profile, field, Decimal(f"{price:.4f}"))
            profile.save(update_fields=[field])
    return profile


def study_id_of(classroom: Classroom | None, study: Study | None = None) -> int | None:
    """The study that governs a call: the one named, for a call that has no classroom, or the classroom's."""
    if study:
        return study.pk
    return classroom.study_id if classroom else None


def profile_for(classroom: Classroom | None, *, study: Study | None = None) -> ModelProfile:
    if study_id := study_id_of(classroom, study):
        return ModelProfile.objects.filter(pins__study=study_id).first() or default_profile()
    return default_profile()


def set_up_problem(
    profile: ModelProfile, classroom: Classroom | None, *, study: Study | None = None
) -> str | None:
    """Why this profile cannot answer this classroom, if it cannot."""
    is_in_study = study_id_of(classroom, study) is not None
    if profile.is_placeholder:
        if is_in_study:
            return _("A classroom in a study needs a real model, not placeholders: set GENERATOR.")
        return None
    prefix, config = profile.provider.upper(), settings.PROVIDERS[profile.provider]
    if not profile.model_id:
        return _("No model id is set: set %(variable)s.") % {"variable": f"{prefix}_MODEL"}
    if is_in_study and (problem := model_id_problem(profile.model_id)):
        return problem
    if not (config["api_key"] or config["base_url"]):
        return _("No key is set: set %(variable)s.") % {"variable": f"{prefix}_API_KEY"}
    return None

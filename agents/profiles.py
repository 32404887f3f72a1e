"""Which model a classroom uses, and whether it can be called."""

from decimal import Decimal

from django.conf import settings
from django.utils.translation import gettext as _

from agents.models import ModelProfile, Provider
from classroom.models import Classroom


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


def profile_for(classroom: Classroom | None) -> ModelProfile:
    if classroom and classroom.study_id:
        return ModelProfile.objects.filter(pins__study=classroom.study_id).first() or default_profile()
    return default_profile()


def set_up_problem(profile: ModelProfile, classroom: Classroom | None) -> str | None:
    """Why this profile cannot answer this classroom, if it cannot."""
    if profile.is_placeholder:
        if classroom and classroom.study_id:
            return _("A classroom in a study needs a real model, not placeholders: set GENERATOR.")
        return None
    prefix, config = profile.provider.upper(), settings.PROVIDERS[profile.provider]
    if not profile.model_id:
        return _("No model id is set: set %(variable)s.") % {"variable": f"{prefix}_MODEL"}
    if not (config["api_key"] or config["base_url"]):
        return _("No key is set: set %(variable)s.") % {"variable": f"{prefix}_API_KEY"}
    return None

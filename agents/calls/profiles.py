"""Which model a classroom uses, and whether it can be called."""

from decimal import Decimal

from django.conf import settings
from django.utils.translation import gettext as _

from agents.calls.aliases import model_id_problem
from agents.calls.endpoints import destination_of, endpoint_for, servers_connection
from agents.calls.services import Endpoint, described
from agents.calls.troubles import Trouble, how_to_change, how_to_connect
from agents.models import ModelProfile, Provider
from classroom.models import Classroom, Study
from classroom.people.study_rules import is_frozen


def default_profile() -> ModelProfile:
    """The profile of the server's own model. Earlier ones stay, for the studies that pinned them."""
    endpoint, model_id = servers_connection()
    if endpoint.service.provider == Provider.NULL:
        return ModelProfile.objects.get_or_create(provider=Provider.NULL, model_id="", temperature=None)[0]
    profile, _created = ModelProfile.objects.get_or_create(
        provider=endpoint.service.provider, model_id=model_id, temperature=settings.MODEL_TEMPERATURE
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
    """Why this profile cannot answer this classroom, if it cannot, in words for a teacher."""
    trouble = set_up_trouble(profile, study_id_of(classroom, study))
    return trouble.told(to_administrator=False) if trouble else None


def set_up_trouble(
    profile: ModelProfile, study_id: int | None = None, endpoint: Endpoint | None = None
) -> Trouble | None:
    if profile.is_placeholder:
        cause = _("A classroom in a study needs a real model, not placeholders.")
        return Trouble(cause, how_to_connect()) if study_id else None
    endpoint = endpoint or endpoint_for(profile.provider, study_id)
    if not profile.model_id:
        cause = _("No model id is set in %(variable)s.") % {"variable": f"{profile.provider.upper()}_MODEL"}
        return Trouble(cause, how_to_change("MODEL", endpoint))
    if study_id and not _was_frozen(profile, study_id) and (alias := alias_problem(profile)):
        advice = _("The study's researcher can name it in the protocol.")
        return Trouble(alias, advice, advice)
    if study_id and not endpoint.is_complete and (pinned := destination_of(study_id, profile.provider)):
        cause = _("The study's model is at %(service)s, which is no longer connected.")
        remedy = _("Connect that service again, or move the study's calls under “Model connection”.")
        is_turned_off = settings.GENERATOR == Provider.NULL
        return Trouble(cause % {"service": described(pinned)}, how_to_connect() if is_turned_off else remedy)
    if not endpoint.host:
        return Trouble(_("No address is set for the model."), how_to_change("BASE_URL", endpoint))
    if not endpoint.is_complete:
        connect = _("Connect %(service)s under “Model connection”.") % {"service": endpoint.service.label}
        remedy = how_to_change("API_KEY", endpoint) if settings.GENERATOR else connect
        return Trouble(_("No key is set for the model."), remedy)
    return None


def alias_problem(profile: ModelProfile) -> str | None:
    return model_id_problem(profile.model_id, profile.provider)


def _was_frozen(profile: ModelProfile, study_id: int) -> bool:
    """A frozen id passed in its day. What is learnt of it later is a warning, and stops no lesson."""
    return bool(profile.pk) and is_frozen(study_id) and profile.pins.filter(study=study_id).exists()

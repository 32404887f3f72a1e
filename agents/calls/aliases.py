"""A study must name one model, not whichever one a provider means by that name this month."""

import re
import tomllib
from functools import cache
from itertools import chain
from pathlib import Path

from django.utils.translation import gettext as _

from agents.calls.endpoints import endpoint_for
from agents.calls.services import SERVICES
from agents.models import ModelCall, Outcome

_LATEST = re.compile(r"(?<![a-z])latest(?![a-z])")
# The ways in which providers number versions: 2026-04-23, 20251101, 260806, 0613, 001, 05-20 and 09-2025.
_VERSION = r"[-@](\d{4}-\d\d-\d\d|\d{8}|\d{6}|\d{3,4}|\d\d-\d\d(\d\d)?)"


@cache
def _known_aliases() -> re.Pattern[str]:
    listed = tomllib.loads((Path(__file__).parent / "moving_aliases.toml").read_text(encoding="utf-8"))
    return re.compile("|".join(chain.from_iterable(listed.values())))


def is_moving_alias(model_id: str) -> bool:
    """By its name alone."""
    return bool(_LATEST.search(model_id.lower()) or _known_aliases().fullmatch(_bare(model_id)))


def version_behind(model_id: str) -> str | None:
    """The id that the server last gave for this one, if that is one version of it."""
    answered = ModelCall.objects.filter(requested_model=model_id, outcome=Outcome.OK)
    service, returned = answered.order_by("-pk").values_list("service", "returned_model").first() or ("", "")
    if service in SERVICES and SERVICES[service].has_deployments:  # That id could not be asked for.
        return None
    return returned if re.fullmatch(re.escape(_bare(model_id)) + _VERSION, _bare(returned)) else None


def model_id_problem(model_id: str, provider: str = "") -> str | None:
    """Why a study cannot take this id, if it cannot."""
    if not model_id.strip():
        return _("A study needs an exact model id, and none is set.")
    alias = _("“%(model)s” is a moving alias: the provider can change the model behind it.")
    if version := version_behind(model_id):
        advice = _("The server answered as “%(version)s”, which is the id to use.") % {"version": version}
    elif provider and endpoint_for(provider).service.has_tags and ":" not in model_id.rpartition("/")[2]:
        advice = _("A study needs the name with a tag other than “latest”, as “ollama list” shows it.")
    elif is_moving_alias(model_id):
        advice = _("A study needs the exact id of one version, which often ends in a date.")
    else:
        return None
    return f"{alias % {'model': model_id}} {advice}"


def _bare(model_id: str) -> str:
    """Less any "vendor/" in front and ":tag" behind."""
    return model_id.strip().lower().rpartition("/")[2].partition(":")[0]

"""Where calls go: to what the environment names, or else to what was connected in the browser.

A study's calls stay with the service and host where they began, until an administrator moves them.
"""

from django.conf import settings
from django.db.models import QuerySet

from agents.calls.connection import store
from agents.calls.connection.store import Connection
from agents.calls.services import NO_SERVICE, SERVICES, Endpoint, service_at, service_in
from agents.models import ModelPin, Provider


def servers_connection() -> Connection:
    """For every call that no study has pinned. This needs no database."""
    if settings.GENERATOR in {Provider.OPENAI, Provider.ANTHROPIC}:
        return Connection(
            _from_environment(settings.GENERATOR), settings.PROVIDERS[settings.GENERATOR]["model"]
        )
    return (None if settings.GENERATOR else store.read().in_use) or Connection(NO_SERVICE.at(), "")


def has_a_model() -> bool:
    return servers_connection().endpoint.service != NO_SERVICE


def endpoint_for(provider: str, study_id: int | None = None) -> Endpoint:
    """One that is not complete must not be called. A study's has no address once it is disconnected."""
    if provider == Provider.NULL:
        return NO_SERVICE.at()
    own = _from_environment(provider)
    # GENERATOR=null turns off what the browser connected. A pinned study keeps the environment's keys.
    connected = [] if settings.GENERATOR == Provider.NULL else store.read().endpoints
    stored = [each for each in connected if each.service.provider == provider]
    environment_wins = provider == settings.GENERATOR or (settings.GENERATOR and own.is_complete)
    candidates = [own, *stored] if environment_wins else [*stored, own]
    if study_id and (pinned := destination_of(study_id, provider)):
        gone = Endpoint(service_in(pinned), "")
        return next((each for each in candidates if each.destination == pinned and each.is_complete), gone)
    return candidates[0]


def embeddings_endpoint() -> Endpoint:
    """EMBEDDING_MODEL is set in the environment, so it means the environment's server if there is one."""
    own, connected = _from_environment(Provider.OPENAI), servers_connection().endpoint
    return connected if connected.service.provider == Provider.OPENAI and not own.is_complete else own


def destination_of(study_id: int, provider: str) -> str:
    """Empty until the study has one, and again after an amendment to the other provider."""
    pinned = ModelPin.objects.filter(study=study_id).values_list("destination", flat=True).first()
    return pinned if pinned and service_in(pinned).provider == provider else ""


def settle_destinations(pins: QuerySet[ModelPin]) -> None:
    """Give the pins that have no destination the one where their calls go now."""
    for pin in pins.select_related("profile"):
        provider = pin.profile.provider
        if not destination_of(pin.study_id, provider) and (endpoint := endpoint_for(provider)).is_complete:
            pins.filter(pk=pin.pk).update(destination=endpoint.destination)


def _from_environment(provider: str) -> Endpoint:
    config = settings.PROVIDERS[provider]
    named = settings.OPENAI_SERVICE if provider == Provider.OPENAI else provider
    service = SERVICES[named] if named else service_at(config["base_url"])
    return service.at(config["base_url"], config["api_key"])

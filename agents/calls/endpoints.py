"""Where a profile's calls go."""

from django.conf import settings

from agents.calls.services import NO_SERVICE, SERVICES, Endpoint, service_at
from agents.models import Provider


def endpoint_for(provider: str) -> Endpoint:
    if provider == Provider.NULL:
        return NO_SERVICE.at()
    config = settings.PROVIDERS[provider]
    named = settings.OPENAI_SERVICE if provider == Provider.OPENAI else provider
    service = SERVICES[named] if named else service_at(config["base_url"])
    return service.at(config["base_url"], config["api_key"])

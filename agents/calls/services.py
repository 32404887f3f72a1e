"""The services that can run a chat model, and the few facts in which they differ."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from ipaddress import IPv6Address
from urllib.parse import urlsplit

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

LONGEST_ERROR = 1000
# Anything shorter stands in for a key, as "ollama" does, and may be a word of the error itself.
SHORTEST_SECRET = 8
# People paste the address of one operation, as a provider's console shows it.
_OPERATION = re.compile(r"(/chat/completions|/responses|/v1/messages|(?<=^/openai)/deployments/.*)$")


class Api(StrEnum):
    """A wire protocol. Its value names the module in `agents.calls.providers` that speaks it."""

    RESPONSES = "responses"
    CHAT_COMPLETIONS = "openai"
    MESSAGES = "anthropic"
    OLLAMA = "ollama"
    NONE = "null"


@dataclass(frozen=True)
class Service:
    name: str
    label: StrOrPromise
    # What profiles and protocols store. It also names the variables, such as OPENAI_API_KEY.
    provider: str = "openai"
    api: Api = Api.CHAT_COMPLETIONS
    api_for_tools: Api | None = None
    # Empty where every school has its own address. `path` completes one that stops short of it.
    origin: str = ""
    path: str = "/v1"
    # An address whose host and port match this is taken for the service.
    hosts: str = ""
    needs_key: bool = True
    # What Chat Completions calls the limit on a reply's length here.
    token_limit: str = "max_tokens"
    # Sent with every request for text, and printed on the data-handling sheet.
    retention_flags: dict[str, bool] = field(default_factory=dict, compare=False)
    moderation_model: str = ""
    # The operator names what is deployed, so replies give the model another name than requests do.
    has_deployments: bool = False
    # Azure lists the models that could be deployed, and not the deployments.
    lists_what_can_be_asked: bool = True
    # A model's name without a tag means its latest version.
    has_tags: bool = False

    def at(self, url: str = "", key: str = "") -> "Endpoint":
        address = urlsplit(url or self.origin)
        path, was_an_operation = _OPERATION.subn("", address.path.rstrip("/"))
        path = self.path if self.path.startswith(path) else path
        address = address._replace(path=path, query="" if was_an_operation else address.query)
        return Endpoint(self, address.geturl(), key)


@dataclass(frozen=True)
class Endpoint:
    """A service at an address, with the key for that address."""

    service: Service
    url: str
    key: str = field(default="", repr=False)
    is_from_the_browser: bool = False

    def __str__(self) -> str:
        return f"{self.service.label} · {self.host}"

    @property
    def destination(self) -> str:
        """Who receives the calls. A study's pin stores this."""
        return f"{self.service.name} {self.host}"

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def is_complete(self) -> bool:
        """A gateway in front of a service may hold the key itself."""
        is_the_service_itself = self.host == host_of(self.service.origin)
        return bool(self.host) and bool(self.key or not (self.service.needs_key and is_the_service_itself))

    @property
    def fingerprint(self) -> str:
        """Tells one connection's calls from another's in the ledger, and says nothing of the key."""
        described = f"{self.service.name} {self.url} {self.key}"
        return salted_hmac("model connection", described, algorithm="sha256").hexdigest()[:16]

    def without_key(self, error: str) -> str:
        """A server's error, fit to store. It may quote a wrong key, whole or with its middle starred out."""
        if len(self.key) >= SHORTEST_SECRET:
            error = error.replace(self.key, "[key]")
        return re.sub(r"[\w-]*\*{3}[\w*-]*", "[key]", error[:LONGEST_ERROR])


SERVICES = {
    service.name: service
    for service in [
        Service(
            "openai",
            "OpenAI",
            api=Api.RESPONSES,
            origin="https://api.openai.com",
            hosts=r"(\w+\.)?api\.openai\.com",
            retention_flags={"store": False},
            moderation_model="omni-moderation-latest",
        ),
        Service(
            "anthropic",
            "Anthropic (Claude)",
            provider="anthropic",
            api=Api.MESSAGES,
            origin="https://api.anthropic.com",
            path="",
        ),
        Service("upstage", "Upstage (Solar)", origin="https://api.upstage.ai", hosts=r"api\.upstage\.ai"),
        Service(
            "gemini",
            "Google Gemini",
            origin="https://generativelanguage.googleapis.com",
            path="/v1beta/openai",
            hosts=r"generativelanguage\.googleapis\.com",
        ),
        # Every deployment speaks Chat Completions, but the newest models take tools only in Responses.
        Service(
            "azure",
            "Azure OpenAI",
            api_for_tools=Api.RESPONSES,
            path="/openai/v1",
            hosts=r".+\.(openai|cognitiveservices|services\.ai)\.azure\.com",
            token_limit="max_completion_tokens",
            retention_flags={"store": False},
            has_deployments=True,
            lists_what_can_be_asked=False,
        ),
        Service(
            "ollama",
            "Ollama",
            api=Api.OLLAMA,
            origin="http://127.0.0.1:11434",
            hosts=r".+:11434|ollama\.com",
            needs_key=False,
            has_tags=True,
        ),
        Service("vllm", "vLLM", needs_key=False),
        Service(
            "llamacpp", "llama.cpp", origin="http://127.0.0.1:8080", needs_key=False, has_deployments=True
        ),
        Service("compatible", _("Another OpenAI-compatible server"), path="", needs_key=False),
    ]
}
NO_SERVICE = Service("", "", provider="null", api=Api.NONE, path="", needs_key=False)


def service_at(url: str) -> Service:
    """Which OpenAI-compatible service an address belongs to. With no address, that is OpenAI."""
    host = host_of(url).removesuffix(":443")
    known = (each for each in SERVICES.values() if each.hosts and re.fullmatch(each.hosts, host))
    return next(known, SERVICES["compatible" if url else "openai"])


def service_in(destination: str) -> Service:
    return SERVICES[destination.partition(" ")[0]]


def described(destination: str) -> str:
    return f"{service_in(destination).label} · {destination.partition(' ')[2]}"


def can_be_parsed(url: str) -> bool:
    try:
        address = urlsplit(url)
        if "[" in address.netloc:
            IPv6Address(address.hostname)
        return address.port != 0
    except ValueError:
        return False


def host_of(url: str) -> str:
    """Only the host and port, since an address may carry a password."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()

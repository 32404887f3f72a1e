"""Every client, against a loopback server whose certificate comes from a throwaway authority."""

import asyncio
import ipaddress
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from socketserver import BaseRequestHandler, TCPServer
from types import SimpleNamespace

import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.mail import get_connection
from huggingface_hub import set_client_factory

from agents.calls.ledger import CallFailed, call_model
from agents.calls.providers.listing import list_models
from agents.calls.services import SERVICES
from agents.models import Purpose
from agents.observability import client as langfuse
from classroom.integrations.webhooks import wire
from core.certificates import trusted_certificates
from core.errors import Refusal
from core.language import Model, Role, downloads
from knowledge.graph_copy import bolt
from tutorproject.doctor.report import examine
from tutorproject.server.mail_settings import mail_settings


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """An authority's certificate, and a server's certificate and key."""
    now, folder = datetime.now(UTC), tmp_path_factory.mktemp("certificates")
    keys = {name: ec.generate_private_key(ec.SECP256R1()) for name in ("authority", "server")}
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    signs = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    for name, extensions in {
        "authority": [x509.BasicConstraints(True, 0), signs],
        "server": [address],
    }.items():
        public, issuer = keys[name].public_key(), keys["authority"]
        names = [x509.Name.from_rfc4514_string(f"CN={each}") for each in ("authority", name)]
        builder = x509.CertificateBuilder(*names, public, 1, now - timedelta(1), now + timedelta(1))
        for extension in [
            *extensions,
            x509.SubjectKeyIdentifier.from_public_key(public),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer.public_key()),
        ]:
            builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        (folder / name).write_bytes(
            builder.sign(issuer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
        )
    (folder / "authority.cer").write_bytes(ssl.PEM_cert_to_DER_cert((folder / "authority").read_text()))
    private = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "key").write_bytes(keys["server"].private_bytes(serialization.Encoding.PEM, *private))
    return folder


@pytest.fixture
def server(pem):
    """It hangs up after the handshake. `greeted` is set once a client has accepted its certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem / "server", pem / "key")
    context.set_alpn_protocols(["http/1.1"])

    class Handler(BaseRequestHandler):
        def handle(self):
            with suppress(OSError), context.wrap_socket(self.request, server_side=True) as secured:
                listening.protocols.append(secured.selected_alpn_protocol())
                listening.greeted.set()

    with TCPServer(("127.0.0.1", 0), Handler) as listening:
        listening.greeted, listening.host = threading.Event(), f"127.0.0.1:{listening.server_address[1]}"
        listening.protocols = []
        threading.Thread(target=listening.serve_forever, args=[0.001], daemon=True).start()
        yield listening
        listening.shutdown()


def chat_model(service):
    def connect(host, settings, **_):
        settings.GENERATOR, settings.OPENAI_SERVICE = SERVICES[service].provider, service
        settings.PROVIDERS = {
            settings.GENERATOR: {"model": "m", "api_key": "k", "base_url": f"https://{host}"}
        }
        call_model(Purpose.CONNECTION_TEST, "Hi", classroom=None)

    return connect


def to_langfuse(host, settings, **_):
    settings.LANGFUSE = {"base_url": f"https://{host}", "public_key": "p", "secret_key": "s"}
    with langfuse.connect() as api:
        api.prompt(Purpose.FEEDBACK)


def to_the_hub(host, monkeypatch, tmp_path, **_):
    monkeypatch.setenv("HF_ENDPOINT", f"https://{host}")
    downloads.download(Model.named("", Role.SUPPORT, tmp_path), lambda done, total: None)


def to_the_mail_server(host, settings, **_):
    for name, value in mail_settings(f"smtp+ssl://{host}", sender="office@school.test").items():
        setattr(settings, name, value)
    get_connection().open()


def to_neo4j(host, settings, **_):
    settings.NEO4J_URI = f"bolt+s://{host}"
    bolt.read("RETURN 1")


CLIENTS = {
    **{service: chat_model(service) for service in ("openai", "compatible", "anthropic", "ollama")},
    "list of models": lambda host, **_: list_models(SERVICES["openai"].at(f"https://{host}"), timeout=5),
    "webhook": lambda host, **_: asyncio.run(wire._post(f"https://{host}", "{}", {})),
    "langfuse": to_langfuse,
    "neo4j": to_neo4j,
    "hub": to_the_hub,
    "mail": to_the_mail_server,
}


@pytest.mark.parametrize("is_trusted", [False, True])
@pytest.mark.parametrize("name", CLIENTS)
def test_every_client_trusts_the_same_authorities(
    db, server, pem, settings, monkeypatch, tmp_path, name, is_trusted
):
    if is_trusted:  # Only the shared context sees the variable, so a client with its own would not pass.
        variables = {"SSL_CERT_FILE": str(pem / "authority")}
        monkeypatch.setattr("core.certificates.os", SimpleNamespace(environ=variables))
    greet(name, server, settings, monkeypatch, tmp_path)
    server.shutdown()
    assert server.greeted.is_set() == is_trusted


def greet(name, server, settings, monkeypatch, tmp_path):
    with suppress(Refusal, OSError, downloads.FetchFailed):
        CLIENTS[name](host=server.host, settings=settings, monkeypatch=monkeypatch, tmp_path=tmp_path)


@pytest.mark.parametrize("name", CLIENTS)
def test_every_client_takes_a_der_file_and_only_http_clients_offer_http(
    db, server, pem, settings, monkeypatch, tmp_path, name
):
    monkeypatch.setenv("SSL_CERT_FILE", str(pem / "authority.cer"))
    set_client_factory(httpx2.Client)  # As in a new process.
    downloads._make_the_hub_trust.cache_clear()
    for each in ("compatible", name):
        greet(each, server, settings, monkeypatch, tmp_path)
    server.shutdown()
    assert server.protocols[:2] == ["http/1.1", None if name in {"mail", "neo4j"} else "http/1.1"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "cannot be opened"),
        *((each, "holds no certificate") for each in [b"", b"0\x82", b"-----BEGIN X"]),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(
    db, server, settings, monkeypatch, tmp_path, data, cause
):
    file = tmp_path / "school.cer"
    if data is not None:
        file.write_bytes(data)
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    assert f"SSL_CERT_FILE names {file}, which {cause}" in examine()["certificates"].fix
    with pytest.raises(CallFailed) as raised:
        chat_model("openai")(server.host, settings)
    assert (raised.value.outcome, cause in raised.value.trouble.remedy) == ("unavailable", True)


def test_the_hub_is_not_asked_in_its_offline_mode(server, pem, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(pem / "authority"))
    monkeypatch.setattr(downloads.constants, "HF_HUB_OFFLINE", True)
    greet("hub", server, settings, monkeypatch, tmp_path)
    server.shutdown()
    assert not server.greeted.is_set()


def test_a_schools_authority_is_added_to_the_public_ones(pem, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(pem / "authority"))
    assert len(trusted_certificates().get_ca_certs()) > 100


def test_an_untrusted_certificate_has_its_own_remedy(db, server, settings):
    with pytest.raises(CallFailed) as raised:
        chat_model("openai")(server.host, settings)
    assert "SSL_CERT_FILE" in raised.value.trouble.remedy

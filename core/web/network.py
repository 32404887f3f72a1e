"""The addresses at which this machine can be reached."""

import ipaddress
import socket
from urllib.parse import urlsplit

import ifaddr

EVERY_INTERFACE = "0.0.0.0"
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "hyper-v", "virtualbox", "vmware")


def network_addresses() -> list[str]:
    """IPv4 addresses that other devices might reach, real adapters first."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda a: a.nice_name.lower().startswith(_VIRTUAL_ADAPTERS))
    addresses = [ipaddress.ip_address(str(ip.ip)) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


def own_hosts() -> list[str]:
    name = socket.gethostname().lower()
    return [*network_addresses(), "localhost", "127.0.0.1", name, f"{name}.local"]


def origins_served(host: str, port: int) -> list[str]:
    """Where a server that listens on this host and port answers, the best address for tablets first."""
    hosts = {EVERY_INTERFACE: own_hosts(), "127.0.0.1": ["127.0.0.1", "localhost"]}.get(host, [host])
    return [f"http://{name}" if port == 80 else f"http://{name}:{port}" for name in hosts]


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in {"localhost", "::1"} or host.startswith("127.")

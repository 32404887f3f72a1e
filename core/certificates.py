"""Whom every outgoing TLS connection trusts. Each library has its own default, and they disagree."""

import os
import ssl
from functools import cache
from pathlib import Path


def trusted_certificates() -> ssl.SSLContext:
    """The public authorities, the system's, and any in `SSL_CERT_FILE` or `SSL_CERT_DIR`.

    A school that inspects its traffic adds its own authority to the system or names it in a variable.
    """
    return _context(os.environ.get("SSL_CERT_FILE", ""), os.environ.get("SSL_CERT_DIR", ""))


@cache
def _context(file: str, folder: str) -> ssl.SSLContext:
    import certifi
    import httpx2

    context = httpx2.create_ssl_context(trust_env=False)  # The system's, on Windows and macOS too.
    context.load_verify_locations(cafile=certifi.where())
    if Path(file).is_file():
        context.load_verify_locations(cafile=file)
    if folder:
        context.load_verify_locations(capath=folder)
    return context

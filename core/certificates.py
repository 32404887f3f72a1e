"""Whom every outgoing TLS connection trusts. Each library has its own default, and they disagree."""

import logging
import os
import ssl
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

logger = logging.getLogger(__name__)


class Cause(StrEnum):
    UNOPENED = "cannot be opened"
    NO_CERTIFICATE = "holds no certificate in PEM or DER form"


class Unusable(NamedTuple):
    """A variable whose authorities are left out. The others are still trusted."""

    variable: str
    path: str
    cause: Cause


def trusted_certificates(protocol: Literal["http", "smtp", "bolt"] = "http") -> ssl.SSLContext:
    """The public authorities, the system's, and any in `SSL_CERT_FILE` or `SSL_CERT_DIR`.

    A school that inspects its traffic adds its own authority to the system or names it in a variable.
    Each protocol has its own context, because an HTTP client writes its ALPN offer into the one it is given.
    """
    return _context(protocol, *_variables())[0]


def unusable_certificates() -> list[Unusable]:
    return _context("http", *_variables())[1]


def _variables() -> tuple[str, str]:
    return os.environ.get("SSL_CERT_FILE", ""), os.environ.get("SSL_CERT_DIR", "")


@cache
def _context(_protocol: str, file: str, folder: str) -> tuple[ssl.SSLContext, list[Unusable]]:
    import certifi
    import httpx2

    context = httpx2.create_ssl_context(trust_env=False)  # The system's, on Windows and macOS too.
    context.load_verify_locations(cafile=certifi.where())
    unusable = []
    if file and (cause := _load_file(context, file)):
        unusable.append(Unusable("SSL_CERT_FILE", file, cause))
    if folder:
        context.load_verify_locations(capath=folder)
        if not any(Path(each).is_dir() for each in folder.split(os.pathsep)):
            unusable.append(Unusable("SSL_CERT_DIR", folder, Cause.UNOPENED))
    for each in unusable:
        logger.error("%s names %s, which %s.", *each)
    return context, unusable


def _load_file(context: ssl.SSLContext, file: str) -> Cause | None:
    try:
        data = Path(file).read_bytes()
    except OSError:
        return Cause.UNOPENED
    try:
        if b"-----BEGIN" in data:
            context.load_verify_locations(cafile=file)
        else:  # DER, as Windows exports a .cer file.
            context.load_verify_locations(cadata=data)
    except (ssl.SSLError, ValueError):
        return Cause.NO_CERTIFICATE
    return None

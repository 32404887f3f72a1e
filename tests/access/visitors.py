"""Makes a request as somebody, reports what came of it, and undoes it."""

import io
import re
from contextlib import contextmanager
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlsplit
from zipfile import ZipFile, is_zipfile

from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client

from classroom.integrations.actions import issue_key
from classroom.integrations.scopes import SCOPES
from classroom.models import User
from classroom.people.actions.cards import current_card
from tests.access.roles import PEOPLE
from tests.core.live.test_live import is_accepted

SIGN_IN_PAGES = {"/", "/admin/login/", "/coding/sign-in/", "/practice/turns/"}
WRITE = re.compile(
    r'(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(?!django_session|integrations_apikey)(\w+)"'
)


class Visitor(NamedTuple):
    name: str
    person: str
    cookies: str = ""
    key: str = ""
    scopes: tuple[str, ...] = ()


class Outcome(NamedTuple):
    status: int
    is_let_in: bool
    tables_written: set[str]
    headers: dict[str, str]
    files: dict[str, str]  # The body under its content type, or an archive's members under their names.


def browsers(world):
    def signed_in(person):
        who, client = getattr(world, person, None), Client()
        if isinstance(who, User):
            client.force_login(who, backend="django.contrib.auth.backends.ModelBackend")
        elif who:
            client.get(f"/join/{current_card(who).token}/")
        return Visitor(person, person, client.cookies.output(header=""))

    return [signed_in(person) for person in sorted(PEOPLE)]


def keys_by_scope(world):
    """For each scope: a key with it alone, a key with all that do not imply it, and another school's."""

    def key(person, scopes, name):
        _key, secret = issue_key("access", getattr(world, person), scopes)
        return Visitor(f"{person}'s key with {name}", person, key=secret, scopes=tuple(scopes))

    foreign, keys = key("outsider", SCOPES, "every scope"), {}
    for scope in SCOPES:
        person = "researcher" if scope.startswith("research") else "teacher"
        others = [other for other in SCOPES if other not in {scope, scope.replace(":read", ":write")}]
        keys[scope] = [key(person, [scope], scope), key(person, others, f"all but {scope}"), foreign]
    return keys | {"any": keys["events:read"], "-": [key("teacher", SCOPES, "every scope")]}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    cache.clear()


class Browser:
    def __init__(self):
        self._client = Client(raise_request_exception=False)

    def visit(self, visitor, method, path, body=None):
        self._client.cookies = SimpleCookie(visitor.cookies)
        if method == "SOCKET":
            accepted = is_accepted(self._client, path)
            return Outcome(101 if accepted else 403, accepted, set(), {}, {})

        written = set()

        def note_writes(execute, sql, *arguments):
            written.update(WRITE.findall(sql))
            return execute(sql, *arguments)

        options = {"headers": {"Authorization": f"Bearer {visitor.key}"} if visitor.key else {}}
        if path.startswith("/api/") and method != "GET" and not _takes_a_file(path):
            options["content_type"] = "application/json"
        with undone(), connection.execute_wrapper(note_writes):
            response = getattr(self._client, method.lower())(path, body or {}, **options)
            content = response.getvalue()
        files = _unpacked(content, response.get("Content-Type", ""))
        return Outcome(response.status_code, _is_let_in(response, body), written, response.headers, files)


def _takes_a_file(path):
    return path.endswith(("/import/", "/replace/", "/documents/"))


def _is_let_in(response, body):
    if response.status_code == 302:
        target = urlsplit(response.url).path
        if target == "/admin/":  # How the admin says that a row does not exist.
            return not any("exist" in str(message) for message in response.wsgi_request._messages)
        return target not in SIGN_IN_PAGES
    if response.status_code == 400 and body and response["Content-Type"] == "application/json":
        return not body.keys() & response.json()["error"]["fields"].keys()
    return response.status_code not in {401, 403, 404, 405}


def _unpacked(content, name):
    if not is_zipfile(io.BytesIO(content)):
        return {name: content.decode(errors="replace")}
    with ZipFile(io.BytesIO(content)) as archive:
        return {
            inner: text
            for member in archive.namelist()
            for inner, text in _unpacked(archive.read(member), f"{name}/{member}").items()
        }

import json
import re

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from rest_framework.response import Response
from rest_framework.test import APIClient

from classroom.integrations.api import Jobs
from core.api.views import openapi

SCHEMA = "/api/v1/schema/"


def problem(response):
    error = response.json()["error"]
    assert set(error) == {"code", "message", "fields"}
    return response.status_code, error["code"]


def test_the_schema_is_public_even_with_a_bad_key_and_has_no_warnings(db):
    client = APIClient(headers={"Authorization": "Bearer wrong"})
    assert client.get(SCHEMA).content.startswith(b"openapi: 3")
    schema = client.get(SCHEMA, headers={"Accept": "application/json"}).json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert json.loads(client.get("/api/v1/schema?format=json", follow=True).content) == schema
    page = client.get(SCHEMA, headers={"Accept": "text/html,*/*;q=0.8"})
    assert "swagger-ui-bundle.js" in page.text
    assert "//" not in page.text
    assert "unsafe" not in page["Content-Security-Policy"]
    assert problem(client.post(SCHEMA, headers={"Accept": "text/html"})) == (405, "method_not_allowed")


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Accept": "text/csv"}])
def test_without_credentials_every_other_route_and_method_is_401(db, headers):
    client = APIClient(headers=headers)
    paths = [re.sub(r"{\w+}", "1", path) for path in openapi()["paths"]]
    for path in [*paths, "/api/v1/", "/api/v1/jobs", "/api/v1/no/such%0Athing/", "/api/v1/jobs/?format=xml"]:
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE"):
            assert problem(client.generic(method, path))[0] == 401, (method, path)


def test_the_root_lists_the_collections_and_a_missing_slash_keeps_the_method(api):
    assert api.get("/api/v1/").json()["jobs"] == "http://testserver/api/v1/jobs/"
    moved = api.post("/api/v1/jobs?page=2")
    assert (moved.status_code, moved["Location"]) == (308, "/api/v1/jobs/?page=2")


def test_what_cannot_be_read_or_stored_is_refused_in_the_one_shape(api, monkeypatch, settings):
    monkeypatch.setattr(Jobs, "list", lambda self, request: Response(request.data))

    def send(body, content_type="application/json", **extra):
        return api.generic("GET", "/api/v1/jobs/", body, content_type, **extra)

    assert send(r'{"a": ["\ud83d\ude00"]}').json() == {"a": ["😀"]}
    assert send('{"a": 1}', CONTENT_LENGTH="8", HTTP_TRANSFER_ENCODING="chunked").json() == {"a": 1}
    for body in ("{", b'"\xff"', "[NaN]", "9" * 5000, "[" * 40 + "]" * 40, "[" * 100_000):
        assert problem(send(body)) == (400, "parse_error")
    for value in (r'"\u0000"', r'"\ud800"', "1e999", r'{"\ud800": 1}'):
        assert list(send(f'{{"a": [0, {value}]}}').json()["error"]["fields"]) == ["a.1"]
    assert problem(send(" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1))) == (413, "too_large")
    assert problem(send("a", "text/plain")) == (415, "unsupported_media_type")
    assert problem(api.get("/api/v1/jobs/?a=%00")) == (400, "invalid")
    assert problem(api.get("/api/v1/jobs/?" + "a&" * 6000)) == (400, "parse_error")
    assert problem(api.get("/api/v1/jobs/", headers={"Accept": "text/csv"})) == (406, "not_acceptable")
    for digits in (30, 5000):
        assert problem(api.get(f"/api/v1/jobs/{'9' * digits}/")) == (404, "not_found")


def test_a_crash_is_logged_and_tells_the_caller_nothing(api, monkeypatch, caplog):
    monkeypatch.setattr(Jobs, "list", lambda self, request: {}["private words"])
    api.raise_request_exception = False
    response = api.get("/api/v1/jobs/")
    assert problem(response) == (500, "server_error")
    assert "private words" not in response.text
    assert "private words" in caplog.text

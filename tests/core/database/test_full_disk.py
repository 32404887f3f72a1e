import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection

from classroom.people.actions.cards import current_card


def fill_the_disk(execute, sql, *rest):
    """Every write fails with SQLite's own error for a full disk."""
    if sql.startswith(("INSERT", "UPDATE")):
        with closing(sqlite3.connect(":memory:")) as full:
            try:
                full.executescript("PRAGMA max_page_count = 1; CREATE TABLE more (id)")
            except sqlite3.OperationalError as error:
                raise OperationalError from error
    return execute(sql, *rest)


@pytest.fixture
def disk(db, monkeypatch):
    usage = SimpleNamespace(free=10**11)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    return usage


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
def test_a_write_that_finds_no_room_says_so_and_the_server_is_not_ready(disk, client, team, accept):
    address, client.raise_request_exception = f"/join/{current_card(team).token}/", False
    assert client.get("/health/ready").status_code == 200
    with connection.execute_wrapper(fill_the_disk):
        response = client.get(address, headers={"Accept": accept})
    assert (response.status_code, response["Content-Type"].partition(";")[0]) == (507, accept)
    assert "disk is full" in response.text
    assert list(client.get("/health/ready").json()["causes"]) == ["disk"]


def test_the_api_says_so_in_its_own_shape(disk, client_for, administrator):
    client = client_for(administrator)
    client.raise_request_exception = False
    with connection.execute_wrapper(fill_the_disk):
        response = client.post("/api/v1/classrooms/", {"name": "5-2"}, content_type="application/json")
    assert (response.status_code, response.json()["error"]["code"]) == (507, "disk_full")


def test_the_server_is_not_ready_while_the_disk_is_nearly_full(disk, client):
    disk.free = 10**6
    response = client.get("/health/ready")
    assert (response.status_code, list(response.json().get("causes", []))) == (503, ["disk"])
    disk.free = 10**11
    assert client.get("/health/ready").status_code == 200

"""The PostgreSQL and Redis that scripts/with-services starts."""

import os

import pytest


def _service(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set; scripts/with-services sets it.")


@pytest.fixture
def redis_url():
    return _service("TEST_REDIS_URL")


@pytest.fixture
def database_url():
    """An empty database beside the test database."""
    server_url = _service("TEST_DATABASE_URL")
    from tests.cluster import empty_database

    with empty_database(server_url) as url:
        yield url

import pytest
from rest_framework.test import APIClient

from classroom.integrations.keys import issue_key
from classroom.integrations.scopes import SCOPES


@pytest.fixture
def api_for():
    """A client that holds a key to the account, with every scope unless some are named."""

    def connect(user, *scopes):
        _key, secret = issue_key("test", user, scopes or SCOPES)
        return APIClient(headers={"Authorization": f"Bearer {secret}"})

    return connect


@pytest.fixture
def api(api_for, teacher):
    return api_for(teacher)

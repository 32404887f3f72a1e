import pytest
from rest_framework.test import APIClient

from classroom.integrations.actions import issue_key, note_use
from classroom.integrations.scopes import SCOPES


@pytest.fixture
def api_for():
    """A client that holds a key to the account, with every scope unless some are named."""

    def connect(user, *scopes):
        key, secret = issue_key("test", user, scopes or SCOPES)
        note_use(key)  # Or the first request would make one query more than the next.
        return APIClient(headers={"Authorization": f"Bearer {secret}"})

    return connect


@pytest.fixture
def api(api_for, teacher):
    return api_for(teacher)

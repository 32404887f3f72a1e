import re
from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from classroom.integrations.actions import issue_key
from classroom.integrations.callers import CallerThrottle
from classroom.integrations.models import ApiKey
from classroom.models import User
from core.errors import Refusal

KEYS = "/admin/integrations/apikey/"
EVENTS = "/api/v1/events/"


def status_with(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"}).get(EVENTS).status_code


def test_a_teacher_issues_her_own_key_sees_it_once_and_revokes_it(client_for, teacher, administrator):
    browser = client_for(teacher)
    assert "is required" in browser.post(f"{KEYS}add/", {"name": "LMS"}).text
    assert not ApiKey.objects.exists()
    page = browser.post(f"{KEYS}add/", {"name": "LMS", "scopes": "events:read", "user": administrator.pk})
    secret = re.search(r"tg_[\w-]{43}", page.text)[0]
    assert "no-store" in page["Cache-Control"]
    key = ApiKey.objects.get()
    assert (key.user, key.last_used_at) == (teacher, None)
    assert secret not in str(vars(key)) + browser.get(KEYS).text + browser.get(f"{KEYS}{key.pk}/change/").text

    assert status_with(secret) == 200
    assert ApiKey.objects.get().last_used_at
    assert browser.post(f"{KEYS}{key.pk}/change/", {"scopes": "lessons:write"}).status_code == 403
    assert browser.get(f"{KEYS}{key.pk}/revoke/").status_code == 405
    browser.post(f"{KEYS}{key.pk}/revoke/")
    assert status_with(secret) == 401


def test_only_an_administrator_manages_other_peoples_keys(client_for, teacher, outsider, administrator):
    coder = User.objects.create_user("coder")
    for owner in (coder, teacher):
        client_for(administrator).post(
            f"{KEYS}add/", {"name": "LMS", "scopes": "tools:read", "user": owner.pk}
        )
    key = ApiKey.objects.get()
    assert key.user == teacher
    assert key.prefix in client_for(teacher).get(KEYS).text
    assert key.prefix not in client_for(outsider).get(KEYS).text
    assert client_for(outsider).post(f"{KEYS}{key.pk}/revoke/").status_code == 404
    with pytest.raises(Refusal):
        issue_key("LMS", teacher, ["events:write"])


def test_a_key_ends_with_its_time_or_its_account(teacher):
    tomorrow = timezone.now() + timedelta(days=1)
    _key, secret = issue_key("LMS", teacher, ["events:read"], expires_at=tomorrow)
    assert status_with(secret) == 200
    User.objects.update(is_staff=False)
    assert status_with(secret) == 403
    User.objects.update(is_staff=True, is_active=False)
    assert status_with(secret) == 401
    User.objects.update(is_active=True)
    ApiKey.objects.update(expires_at=timezone.now())
    assert status_with(secret) == 401


def test_each_key_is_throttled_alone_and_told_how_long_to_wait(api, api_for, teacher, monkeypatch):
    monkeypatch.setattr(CallerThrottle, "THROTTLE_RATES", {"caller": "2/minute"})
    *allowed, refused = [api.get(EVENTS) for _ in range(3)]
    assert [response.status_code for response in allowed] == [200, 200]
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "throttled")
    assert 0 < int(refused["Retry-After"]) <= 60
    assert api_for(teacher).get(EVENTS).status_code == 200


def test_reloading_the_secret_page_makes_no_second_key(client_for, teacher):
    browser, form = client_for(teacher), {"name": "LMS", "scopes": "events:read"}
    browser.post(f"{KEYS}add/", form)
    assert "already has a working key" in browser.post(f"{KEYS}add/", form).text
    assert ApiKey.objects.count() == 1


@pytest.mark.parametrize("page", ["reset-password", "password"])
def test_a_new_password_ends_that_accounts_keys(client_for, administrator, teacher, outsider, page):
    secrets = [issue_key("LMS", user, ["events:read"])[1] for user in (teacher, outsider)]
    form = {"password1": "plum-orchard-71", "password2": "plum-orchard-71", "usable_password": "true"}
    client_for(administrator).post(f"/admin/classroom/user/{teacher.pk}/{page}/", form)
    assert [status_with(secret) for secret in secrets] == [401, 200]

"""What is rendered once for many devices must still be right for each."""

import re

from django.template import Context, Template

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import apply_review, review_prompt
from classroom.gate.actions.screens import set_paused
from classroom.gate.selectors import DeskCard
from classroom.models import PromptVersion
from classroom.people.actions.cards import reissue_card
from classroom.safety.selectors import unseen_alerts
from core.live import pages
from core.live.tokens import STAND_IN
from core.live.topics import revision_of

STALE = {"X-Revision": "earlier"}


def test_a_teams_devices_share_a_rendering_but_not_a_token_a_language_or_a_right(
    client_for, team, run, teacher, django_assert_num_queries
):
    first, second = client_for(team), client_for(team)
    for device in (first, second):
        device.get("/team/")
        device.handler.enforce_csrf_checks = True
    texts = [first.get("/team/", headers=STALE).text]
    with django_assert_num_queries(3):  # The session, the card and the revision.
        texts.append(second.get("/team/", headers=STALE).text)
    assert STAND_IN not in texts[1]
    assert "프롬프트" in second.get("/team/", headers={**STALE, "Accept-Language": "ko"}).text

    tokens = [re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', text)[1] for text in texts]
    forms = [{"text": "Help us", "csrfmiddlewaretoken": token} for token in tokens]
    assert [second.post(f"/team/lessons/{run.pk}/prompts/", form).status_code for form in forms] == [403, 302]
    assert "Help us" in first.get("/team/", headers=STALE).text

    reissue_card(team, by=teacher)
    assert "Help us" in client_for(team).get("/team/", headers=STALE).text
    assert second.get("/team/", headers=STALE).url == "/"


def test_a_pause_just_before_the_revision_is_read_is_shown(client_for, classroom, team, teacher, monkeypatch):
    def pause_first(topic):
        set_paused(classroom, True, by=teacher)
        return revision_of(topic)

    monkeypatch.setattr(pages, "revision_of", pause_first)
    assert '<div id="screen" hidden>' in client_for(team).get("/team/", headers=STALE).text


def test_a_decision_wakes_only_the_teams_behind(classroom, run, teacher):
    teams = list(classroom.teams.all()[:4])
    prompts = [submit_prompt(team, run, "Help us") for team in teams[:3]]
    before = [revision_of(team.topic) for team in teams]
    apply_review(review_prompt(prompts[1], "block", by=teacher))
    woken = [revision_of(team.topic) != revision for team, revision in zip(teams, before, strict=True)]
    assert woken == [False, True, True, False]


def test_tuned_functions_still_give_what_their_callers_expect(classroom, team, run, teacher):
    review = review_prompt(submit_prompt(team, run, "Help us"), "block", by=teacher)
    apply_review(review)
    assert review.prompt.status == PromptVersion.Status.BLOCKED
    assert not unseen_alerts(classroom)
    assert DeskCard(team, None).devices == 0


def test_a_part_follows_its_rows_and_is_not_remembered_if_it_reads_more(
    team, run, monkeypatch, django_assert_num_queries
):
    prompt = submit_prompt(team, run, "Help us")
    rendered = []

    def render(name, values):
        rendered.append(name)
        return f"{values['prompt'].status} {values['prompt'].team.number}"

    def show(prompts):
        page = Template('{% load parts %}{% part "counted" prompt=prompt %}')
        return page.render(Context({"prompt": prompts.get(pk=prompt.pk)}))

    monkeypatch.setattr("core.templatetags.parts.render_to_string", render)
    whole = PromptVersion.objects.select_related("team")
    assert [show(whole), show(whole), len(rendered)] == ["pending 1", "pending 1", 1]
    assert show(PromptVersion.objects) == "pending 1"
    team.number = 9
    team.save()
    assert [show(whole), show(PromptVersion.objects)] == ["pending 9", "pending 9"]

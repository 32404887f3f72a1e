"""A page that has followed its socket must show what a fresh fetch would."""

import json
import re

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from lxml import html

from classroom.gate import fragments, sockets
from classroom.gate.actions.answers import set_answer_hidden
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import apply_review, review_prompt, take_back_review
from classroom.gate.actions.screens import set_paused, set_projected
from classroom.lessons.actions.runs import close_lesson, open_lesson, reopen_for_team
from classroom.models import Answer, Card, Classroom, Lesson
from classroom.safety.actions.redaction import erase
from core.jobs import run_due
from core.live import notify, pages
from core.live.revisions import revision_of
from core.live.updates import Watcher, update_for

STALE = {"X-Revision": "earlier"}


class Page:
    """Does what `static/js/live/region.js` does."""

    def __init__(self, client, path, topic, find_subject, fragment, **arguments):
        self.client, self.path = client, path
        self.watcher = Watcher(client.session.session_key, find_subject, arguments, fragment, "en", topic)
        self.follow()

    def fetched(self):
        return html.fragment_fromstring(self.client.get(self.path, headers=STALE).text, create_parent=True)

    def follow(self):
        """Take the next message, and say what it held: None, "revision", "whole" or the ids of its parts."""
        update = update_for(self.watcher.topic, [self.watcher])
        if self.watcher not in update.messages:
            return None
        message, self.watcher.state = json.loads(update.messages[self.watcher]), update.state
        if "whole" in message:
            self.shown = html.fragment_fromstring(message["whole"], create_parent=True)
            return "whole"
        if "parts" not in message:
            self.shown = self.fetched()
            return "revision"
        parts = html.fragments_fromstring(message["parts"]) if message["parts"] else []
        for part in parts:
            old = self.shown.get_element_by_id(part.get("id"))
            old.getparent().replace(old, part)
        for cards in self.shown.xpath("//*[@data-sorted]"):
            cards[:] = sorted(cards, key=lambda card: float(card.get("data-order")))
        return [part.get("id") for part in parts]

    def is_right(self):
        return as_seen(self.shown) == as_seen(self.fetched())


def as_seen(region):
    text = re.sub(r'(name="csrfmiddlewaretoken") value="\w+"', r"\1", html.tostring(region, encoding=str))
    return re.sub(r"\s+", "", text)


@pytest.fixture
def tablet(client_for):
    return lambda team: Page(client_for(team), "/team/", team.topic, sockets.signed_in_team, fragments.TEAM)


@pytest.fixture
def teachers_page(client_for, classroom, teacher):
    def open_page(path="", fragment=fragments.DESK):
        url, find = f"/admin/desk/{classroom.pk}/{path}", sockets.taught_classroom
        return Page(client_for(teacher), url, classroom.topic, find, fragment, classroom_id=classroom.pk)

    return open_page


def test_every_screen_stays_right_through_a_lesson(classroom, run, teacher, tablet, teachers_page, screener):
    Classroom.objects.update(grace_seconds=60)
    screener.distress.append("nobody likes me")
    teams = list(classroom.teams.all()[:3])
    screens = [teachers_page(), teachers_page("projector/", fragments.PROJECTOR), *map(tablet, teams)]

    def then(result):
        for screen in screens:
            screen.follow()
        assert [screen.is_right() for screen in screens] == [True] * len(screens)
        return result

    third, first, second = (then(submit_prompt(teams[n], run, f"Help team {n}")) for n in (2, 0, 1))
    then(take_back_review(then(review_prompt(third, "block", by=teacher)), by=teacher))
    then(apply_review(then(review_prompt(third, "pass", by=teacher))))
    then(run_due())
    then(set_answer_hidden(Answer.objects.get(), True, by=teacher))
    then(set_projected(first, True, by=teacher))
    then(apply_review(then(review_prompt(first, "block", by=teacher))))
    grounds = {"tags": [run.lesson.tag_phrases[0].ko], "reason": "A reader would not know where this is."}
    then(apply_review(review_prompt(second, "return", by=teacher, **grounds)))
    then(erase(then(submit_prompt(teams[1], run, "I think nobody likes me")), by=teacher))
    then(close_lesson(classroom, by=teacher))
    then(reopen_for_team(run, teams[0], by=teacher))
    then(submit_prompt(teams[0], run, "Once more"))
    then(open_lesson(classroom, Lesson.objects.exclude(pk=run.lesson_id).first(), by=teacher))
    then(submit_prompt(teams[2], classroom.runs.get(closed_at=None), "Something new"))


def test_a_decision_sends_one_card_and_the_new_places(classroom, run, teacher, tablet, teachers_page):
    teams = list(classroom.teams.all()[:4])
    prompts = [submit_prompt(team, run, "Help us") for team in teams[:3]]
    desk, tablets = teachers_page(), list(map(tablet, teams))
    review_prompt(prompts[1], "block", by=teacher)
    assert desk.follow() == ["team-2", "take-back-of-2"]
    assert [each.follow() for each in tablets] == [None, "whole", ["state"], None]
    assert "number 2 in line" in tablets[2].shown.text_content()


def test_a_desk_with_no_lesson_is_not_shared_since_it_lists_her_own(classroom, run, teacher, teachers_page):
    desk = teachers_page()
    close_lesson(classroom, by=teacher)
    assert desk.follow() == "revision"


def test_a_fragment_too_large_for_a_socket_is_fetched(team, run, tablet, monkeypatch):
    page = tablet(team)
    monkeypatch.setattr("core.live.updates.MAX_MESSAGE_BYTES", 1000)
    submit_prompt(team, run, "Help us")
    assert page.follow() == "revision"


def test_more_devices_cost_no_more_queries(team, run, tablet, django_assert_num_queries):
    watchers = [tablet(team).watcher for _ in range(4)]
    submit_prompt(team, run, "Help us")
    with CaptureQueriesContext(connection) as for_one:
        update_for(team.topic, watchers[:1])
    with django_assert_num_queries(len(for_one)):
        messages = update_for(team.topic, watchers).messages
    assert (len(messages), len(set(messages.values()))) == (4, 1)


@pytest.mark.parametrize(
    "lose",
    [
        lambda: Session.objects.all().delete(),
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: Card.objects.update(revoked_at=timezone.now()),
    ],
)
def test_a_right_that_lapses_unannounced_gets_nothing_more(team, run, tablet, lose):
    watcher = tablet(team).watcher
    lose()
    submit_prompt(team, run, "Help us")
    update = update_for(team.topic, [watcher])
    assert (update.messages, update.refused) == ({}, [watcher])


def test_one_devices_right_does_not_stand_for_anothers(classroom, team, run, tablet):
    own, other = tablet(team).watcher, tablet(classroom.teams.get(number=2)).watcher
    notify(team.topic)
    update = update_for(team.topic, [own, other])
    assert (list(update.messages), update.refused) == ([own], [other])


def test_a_pause_just_before_the_revision_is_read_is_shown(client_for, classroom, team, teacher, monkeypatch):
    def pause_first(topic):
        set_paused(classroom, True, by=teacher)
        return revision_of(topic)

    monkeypatch.setattr(pages, "revision_of", pause_first)
    assert '<div id="screen" hidden>' in client_for(team).get("/team/", headers=STALE).text

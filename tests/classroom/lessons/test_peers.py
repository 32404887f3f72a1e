from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.peers import deal_prompts, return_to_peer
from classroom.lessons.actions.runs import reopen_for_team
from classroom.lessons.dealing import deal
from classroom.models import PeerReturn
from classroom.safety.actions.redaction import redact
from core.errors import Conflict, Refusal

REASON = "A first-grader would not know where to go."


def assert_fair(pairs, teams):
    given_counts, got_counts = Counter(reader for reader, _ in pairs), Counter(author for _, author in pairs)
    assert all(reader != author for reader, author in pairs)
    assert set(given_counts) == set(got_counts) == set(teams)
    [each] = {*given_counts.values(), *got_counts.values()}
    return each


def dealt_pairs():
    return list(PeerReturn.objects.values_list("submission__team__number", "prompt__team__number"))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.data(), st.integers(1, 3))
def test_dealing_is_fair_however_teams_come_and_go(data, count):
    some_teams = st.lists(st.integers(1, 8), min_size=2, unique=True)
    before, after = data.draw(some_teams), data.draw(some_teams)
    first = deal(before, count, finished=set(), started=set())
    assert assert_fair(first, before) == min(count, len(before) - 1)

    finished = data.draw(st.sets(st.sampled_from(sorted(first))))
    assert deal(before, count, finished=finished, started=first - finished) == first - finished
    second = deal(after, count, finished=finished, started=first - finished)
    assert not second & finished
    assert_fair(second | {pair for pair in finished if set(pair) <= set(after)}, after)


@pytest.fixture
def peer_run(teach, teams):
    """Team 3 is absent."""
    run = teach(7)
    for team in teams:
        if team.number != 3:
            submit_prompt(team, run, f"The letter of group {team.number}")
    return run


def test_an_absent_team_is_left_out_and_can_join_late(peer_run, teams, teacher):
    deal_prompts(peer_run, by=teacher)
    assert assert_fair(dealt_pairs(), [1, 2, 4, 5, 6]) == 2

    done = PeerReturn.objects.filter(submission__team=teams[0]).first()
    return_to_peer(teams[0], done, tags=["대상"], reason=REASON)
    submit_prompt(teams[2], peer_run, "We are late")
    deal_prompts(peer_run, by=teacher, absent=[6])
    assert assert_fair(dealt_pairs(), [1, 2, 3, 4, 5]) == 2
    assert PeerReturn.objects.get(pk=done.pk).reason == REASON


def test_a_return_reaches_its_author_once_with_its_class(model, peer_run, teams, teacher, client_for):
    deal_prompts(peer_run, by=teacher)
    dealt = PeerReturn.objects.filter(submission__team=teams[0]).first()
    url, form = f"/team/peer-returns/{dealt.pk}/", {"tags": ["대상"], "reason": REASON, "starter": "reader"}
    assert client_for(dealt.prompt.team).post(url, form).status_code == 404
    assert client_for(teams[0]).post(url, {"reason": REASON}).status_code == 400
    assert [client_for(teams[0]).post(url, form).status_code for _ in range(2)] == [302, 302]
    with pytest.raises(Conflict):
        return_to_peer(teams[0], dealt, tags=["대상"], reason="Something else")

    dealt.refresh_from_db()
    assert (dealt.reason_class, dealt.starter) == ("narrative", "reader")
    assert REASON in client_for(dealt.prompt.team).get("/team/").text
    assert teams[0].classroom.events.filter(kind="PEER_RETURNED").count() == 1
    assert model.requests == []


def test_one_team_is_not_enough_and_a_held_prompt_is_not_dealt(teach, teams, teacher):
    run = teach(7)
    submit_prompt(teams[0], run, "A letter")
    submit_prompt(teams[1], run, "Call me on 010-1234-5678")
    with pytest.raises(Refusal, match="two teams"):
        deal_prompts(run, by=teacher)


def test_erasing_a_teams_newest_prompt_does_not_deal_its_older_one(peer_run, teams, teacher):
    redact(submit_prompt(teams[0], peer_run, "The same insult again"), by=teacher)
    deal_prompts(peer_run, by=teacher)
    assert_fair(dealt_pairs(), [2, 4, 5, 6])


def test_dealing_again_gives_out_a_teams_newest_version(peer_run, teams, teacher):
    deal_prompts(peer_run, by=teacher)
    pairs, of_team_one = dealt_pairs(), PeerReturn.objects.filter(prompt__team=teams[0]).order_by("pk")
    done = of_team_one.first()
    return_to_peer(done.submission.team, done, tags=["대상"], reason=REASON)
    newer = submit_prompt(teams[0], peer_run, "A better letter")
    deal_prompts(peer_run, by=teacher)
    assert [row.prompt for row in of_team_one] == [done.prompt, newer]
    assert sorted(dealt_pairs()) == sorted(pairs)


def test_an_older_version_is_not_dealt_while_the_newest_is_on_hold(peer_run, teams, teacher):
    submit_prompt(teams[0], peer_run, "Call me on 010-1234-5678")
    deal_prompts(peer_run, by=teacher)
    assert_fair(dealt_pairs(), [2, 4, 5, 6])


def test_a_flagged_reason_waits_for_the_teachers_release(peer_run, teams, teacher, client_for):
    deal_prompts(peer_run, by=teacher)
    dealt = PeerReturn.objects.filter(submission__team=teams[0]).first()
    return_to_peer(teams[0], dealt, tags=["대상"], reason="Ring 010-1234-5678")
    author = client_for(dealt.prompt.team)
    assert "010-1234" not in author.get("/team/").text
    client_for(teacher).post(f"/admin/desk/{teams[0].classroom_id}/peer-returns/{dealt.pk}/release/")
    assert "010-1234" in author.get("/team/").text


def test_a_team_that_missed_the_lesson_catches_up_with_a_partner(peer_run, teach, teams, teacher):
    teach(8)
    for team in teams[1:3]:
        reopen_for_team(peer_run, team, by=teacher)
    submit_prompt(teams[2], peer_run, "We were away")
    deal_prompts(peer_run, by=teacher)
    assert sorted(dealt_pairs()) == [(2, 3), (3, 2)]

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt

QUESTION = "Send it on all the same?"


def test_several_alerts_are_counted_and_passing_one_asks_first(client_for, classroom, run, teacher, screener):
    screener.distress.append("nobody likes me")
    phone, desk = client_for(teacher), f"/admin/desk/{classroom.pk}/"
    first, *others = classroom.teams.all()[:4]
    submit_prompt(first, run, "Help us waste less")
    assert QUESTION not in phone.get(desk).text
    for team in others:
        submit_prompt(team, run, "I think nobody likes me")
    page = phone.get(desk).text
    assert "3 alerts" in page
    assert page.count(QUESTION) == 3


def test_blocked_words_do_not_come_back_inside_the_next_version(client_for, classroom, team, run, teacher):
    review_prompt(submit_prompt(team, run, "Write something unkind"), "block", by=teacher)
    submit_prompt(team, run, "Write a poster")
    page = client_for(teacher).get(f"/admin/desk/{classroom.pk}/").text
    assert "Write a poster" in page
    assert "unkind" not in page

from collections import Counter

import pytest
from django.urls import reverse

from classroom.people.actions.classrooms import add_learners
from core.errors import Conflict, Refusal
from research.outcomes.actions.answers import answer_question, enter_paper, erase_answer
from research.outcomes.actions.importing import import_paper
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.actions.sittings import assign_forms, close_sitting, open_sitting, prepare_sitting
from research.outcomes.models import Form, TestAnswer
from research.outcomes.selectors import standing_answers
from research.protocol.actions import mark_rehearsal
from research.protocol.steps import steps_for
from tests.research.simulation import Simulation

QUESTIONS = [QuestionPair("write", "Ask about books", "Ask about pens"), QuestionPair("critique", "A2", "B2")]


@pytest.fixture
def classroom(study, teacher):
    set_questions(create_test(study, seed=1), QUESTIONS)
    return Simulation(study, teacher).enrol("5-1")


@pytest.fixture
def learner(classroom):
    return classroom.learners.first()


@pytest.fixture
def sitting(classroom, teacher):
    return open_sitting(classroom, "pre", by=teacher)


def questions_of(sitting, learner):
    return list(sitting.test.questions.filter(form=assign_forms(sitting)[learner.pk]))


def texts(sitting):
    return list(standing_answers(sitting).order_by("learner", "question").values_list("text", flat=True))


def answer_url(sitting, question):
    return reverse("test:answer", args=[sitting.pk, question.pk])


def test_forms_are_balanced_and_swapped_and_newcomers_change_nobodys(classroom, sitting, teacher):
    before = assign_forms(sitting)
    add_learners(classroom, 2, by=teacher)

    pre, post = assign_forms(sitting), assign_forms(prepare_sitting(classroom, "post"))

    assert (Counter(before.values()), Counter(pre.values())) == ({"A": 2, "B": 2}, {"A": 3, "B": 3})
    assert before.items() <= pre.items()
    assert all(pre[learner] != post[learner] for learner in pre)


def test_questions_can_be_edited_until_the_first_sitting(study, classroom, researcher, client_for):
    client, url = client_for(researcher), reverse("outcomes:edit", args=[study.pk])
    posted = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0, "form-0-kind": "write", "form-0-text_a": "New"}

    assert "New</textarea>" in client.post(url, posted).text  # Form B is missing.
    assert study.test.questions.count() == 4
    client.post(url, {**posted, "form-0-text_b": "Other"})
    prepare_sitting(classroom, "pre")
    with pytest.raises(Conflict):
        set_questions(study.test, QUESTIONS)
    assert [question.text for question in study.test.questions.all()] == ["New", "Other"]


def test_questions_can_be_reworded_after_a_rehearsal(study, classroom, teacher):
    pilot = Simulation(study, teacher).enrol("Pilot", is_rehearsal=True)
    sitting = prepare_sitting(pilot, "pre")
    enter_paper(sitting, pilot.learners.first(), {1: "One", 2: "Two"}, by=teacher)

    with pytest.raises(Conflict):
        set_questions(study.test, QUESTIONS[:1])
    set_questions(study.test, [QuestionPair("write", "Clearer", "Clearer")] * 3)

    assert [question.text for question in study.test.questions.all()] == ["Clearer"] * 6
    assert texts(sitting) == ["One", "Two"]


def test_an_answer_keeps_the_wording_that_was_asked(study, classroom, teacher, researcher, client_for):
    pilot = Simulation(study, teacher).enrol("Pilot", is_rehearsal=True)
    sitting, learner = open_sitting(pilot, "pre", by=teacher), pilot.learners.first()
    asked, clearer = questions_of(sitting, learner)[0].text, [QuestionPair("write", "New", "New")] * 2
    enter_paper(sitting, learner, {1: "Tpyo"}, by=teacher)
    with pytest.raises(Conflict):  # Pupils are reading the questions.
        set_questions(study.test, clearer)
    close_sitting(pilot, by=teacher)

    set_questions(study.test, clearer)
    enter_paper(sitting, learner, {1: "Typo"}, by=teacher)

    assert (
        asked in client_for(teacher).get(reverse("sittings:paper", args=[pilot.pk, "pre", learner.pk])).text
    )
    assert asked in client_for(researcher).get(reverse("outcomes:home", args=[study.pk])).text
    assert standing_answers(sitting).get().question_text == asked
    with pytest.raises(Conflict):
        mark_rehearsal(pilot, False, by=researcher, reason="It went well")


def test_giving_a_test_is_ticked_by_its_answers(study, sitting, learner, teacher, researcher, settings):
    def is_ticked():
        return next(step for step in steps_for(study, researcher) if "pre-test" in step.title).is_done

    settings.LANGUAGE_CODE = "en"
    assert not is_ticked()
    enter_paper(sitting, learner, {1: "Done"}, by=teacher)
    assert is_ticked()


def test_a_learner_gets_her_form_one_question_at_a_time(sitting, learner, client_for):
    client, (first, second) = client_for(learner), questions_of(sitting, learner)
    assert 'href="/test/"' in client.get(reverse("learner:home")).text
    assert client.get("/test/").context["question"] == first

    assert client.post(answer_url(sitting, first), {"text": " "}).status_code == 400
    for _resent in range(2):
        assert client.post(answer_url(sitting, first), {"text": "Mine"}).status_code == 302
    assert client.post(answer_url(sitting, first), {"text": "Second thoughts"}).status_code == 409
    assert client.get("/test/").context["question"] == second
    client.post(answer_url(sitting, second), {"passes": "1"})

    assert texts(sitting) == ["Mine", ""]
    assert 'href="/test/"' not in client.get(reverse("learner:home")).text


def test_a_team_card_the_other_form_and_a_closed_test_are_refused(sitting, learner, teacher, client_for):
    own = questions_of(sitting, learner)[0]
    other = sitting.test.questions.exclude(form=own.form).first()

    assert client_for(learner.classroom.teams.first()).post(answer_url(sitting, own)).status_code == 403
    with pytest.raises(Conflict):
        answer_question(sitting, learner, other, "Wrong form")
    close_sitting(sitting.classroom, by=teacher)
    with pytest.raises(Conflict):
        answer_question(sitting, learner, own, "Late")
    assert texts(sitting) == []


def test_each_button_names_its_test(classroom, teacher, client_for):
    url = reverse("sittings:home", args=[classroom.pk])
    page = client_for(teacher).get(url, headers={"Accept-Language": "en"}).text
    assert page.index(">Open the pre-test<") < page.index(">Open the post-test<")


def test_a_post_test_answered_before_anything_else_gives_way_to_the_pre_test(classroom, learner, teacher):
    post = open_sitting(classroom, "post", by=teacher)
    answer_question(post, learner, questions_of(post, learner)[0], "Too early")

    assert open_sitting(classroom, "pre", by=teacher).is_open

    open_sitting(classroom, "post", by=teacher)
    answer_question(post, learner, questions_of(post, learner)[0], "In December")
    assert (texts(post), post.answers.count()) == (["In December"], 2)


def test_a_later_post_test_bars_the_pre_test_until_it_is_taken_back(
    classroom, sitting, learner, teacher, client_for
):
    enter_paper(sitting, learner, {1: "Before"}, by=teacher)
    post = open_sitting(classroom, "post", by=teacher)
    enter_paper(post, learner, {1: "After"}, by=teacher)
    with pytest.raises(Conflict):
        open_sitting(classroom, "pre", by=teacher)
    assert (classroom.sittings.get(is_open=True), texts(post)) == (post, ["After"])

    client, url = client_for(teacher), reverse("sittings:take_back", args=[classroom.pk])
    assert url in client.get(reverse("sittings:home", args=[classroom.pk])).text
    client.post(url)

    assert not classroom.sittings.filter(is_open=True).exists()
    assert (texts(open_sitting(classroom, "pre", by=teacher)), texts(post)) == (["Before"], [])


def test_paper_corrects_paper_but_neither_the_screen_nor_an_erasure(sitting, learner, teacher):
    answer_question(sitting, learner, questions_of(sitting, learner)[0], "On screen")
    enter_paper(sitting, learner, {1: "", 2: "Tpyo"}, by=teacher)
    enter_paper(sitting, learner, {2: "Typo"}, by=teacher)
    with pytest.raises(Conflict):
        enter_paper(sitting, learner, {1: "Better"}, by=teacher)
    assert texts(sitting) == ["On screen", "Typo"]

    erase_answer(standing_answers(sitting).get(text="Typo"), by=teacher)

    assert enter_paper(sitting, learner, {2: "Typo"}, by=teacher) == 0
    assert set(TestAnswer.objects.values_list("text", flat=True)) == {"On screen", ""}


def test_a_sheet_of_the_other_form_can_be_typed_in_if_it_is_the_learners_first(
    classroom, sitting, learner, teacher, client_for
):
    client, handed = client_for(teacher), Form(assign_forms(sitting)[learner.pk]).other
    pre, post = (reverse("sittings:paper", args=[classroom.pk, each, learner.pk]) for each in ("pre", "post"))
    assert f'href="?form={handed}"' in client.get(pre).text

    client.post(f"{pre}?form={handed}", {"q1": "From paper"})

    assert {answer.question.form for answer in learner.test_answers.all()} == {handed}
    assert assign_forms(prepare_sitting(classroom, "post"))[learner.pk] != handed
    refused = client.post(f"{post}?form={handed}", {"q1": "Same form again"})
    assert refused.status_code == 409
    assert "Same form again</textarea>" in refused.text


def test_an_import_is_all_or_nothing_and_can_be_repeated(classroom, sitting, teacher):
    present, away, *_ = classroom.learners.all()
    table = f"학습자,1번,2번\n{present.code.lower()},책을 찾아 줘,\n{away.code},,\n"

    for bad_row in ["NOBODY,가,나", f"{present.code},가,나"]:
        with pytest.raises(Refusal, match=bad_row.split(",")[0]):
            import_paper(sitting, (table + bad_row).encode("cp949"), by=teacher)
    assert texts(sitting) == []
    assert import_paper(sitting, table.encode("cp949"), by=teacher) == (1, 2)
    assert import_paper(sitting, table.encode("cp949"), by=teacher) == (0, 0)
    assert texts(sitting) == ["책을 찾아 줘", ""]


def test_only_the_classrooms_teacher_gets_its_pages(sitting, learner, teacher, outsider, client_for):
    own, foreign, pk = client_for(teacher), client_for(outsider), sitting.classroom_id
    urls = [reverse(f"sittings:{name}", args=[pk, "pre"]) for name in ("sheets", "table", "import")]
    urls += [reverse("sittings:home", args=[pk]), reverse("sittings:paper", args=[pk, "pre", learner.pk])]

    assert [(own.get(url).status_code, foreign.get(url).status_code) for url in urls] == [(200, 404)] * 5
    assert foreign.post(reverse("sittings:close", args=[pk])).status_code == 404
    assert own.get(urls[0]).text.count("Ask about pens") == 2

import re

import pytest
from django.test import Client
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from classroom.gate.actions.reviews import review_prompt
from classroom.labelling import Screening
from classroom.models import User
from classroom.safety.actions.flags import set_flag_mistaken
from core.errors import Conflict, Refusal
from research.analysis.statistics.agreement import Gap
from research.coding.actions.codebooks import Category, create_codebook, save_dimension
from research.coding.actions.samples import close_sample, draw_sample, rate
from research.coding.models import CodingTask, TextKind
from research.coding.selectors.queues import questions_for, queues_of
from research.coding.selectors.results import results_of
from research.coding.selectors.scores import final_test_scores
from research.coding.selectors.texts import codable_texts
from research.consent.actions.decisions import record_consent
from research.outcomes.actions.answers import enter_paper
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.actions.sittings import prepare_sitting
from tests.research.simulation import ACCURACY, NARRATIVE, Simulation


@pytest.fixture
def coders(study):
    create_codebook(study, language="en")
    coders = [User.objects.create_user(f"coder{number}") for number in (1, 2, 3)]
    study.coders.add(*coders)
    return coders


@pytest.fixture
def draw(study, coders, researcher):
    return lambda kind, **sizes: draw_sample(study, kind, coders=coders[:2], by=researcher, seed=1, **sizes)


@pytest.fixture
def simulation(study, teacher):
    return Simulation(study, teacher)


@pytest.fixture
def give_tests(study, teacher):
    set_questions(create_test(study, seed=1), [QuestionPair("critique", "Question A", "Question B")])

    def give(classroom, **answers):
        for phase, text in answers.items():
            for learner in classroom.learners.all():
                enter_paper(prepare_sitting(classroom, phase), learner, {1: text}, by=teacher)
        return classroom

    return give


@pytest.fixture
def classroom(simulation, give_tests):
    """Four answers that the classifier does not call narrative, and four that it does."""
    return give_tests(simulation.enrol("5-1"), pre=ACCURACY, post=NARRATIVE)


def tasks_of(sample, role):
    return list(CodingTask.objects.filter(item__sample=sample, role=role).order_by("item__test_answer"))


def url_of(task):
    return reverse("coder:text", args=[task.token])


def rate_all(sample, role, narrative, gap=None):
    for index, task in enumerate(tasks_of(sample, role)):
        rate(task, {"narrative": narrative[index], "gap": gap[index] if gap else 2, "why": 1})


@pytest.mark.parametrize("kind", [TextKind.PROMPT, TextKind.REASON, TextKind.TEST_CRITIQUE])
def test_a_coders_pages_differ_in_nothing_but_the_words(
    kind, simulation, give_tests, draw, coders, client_for
):
    treatment, control = simulation.enrol("Maple"), simulation.enrol("Willow", "control")
    run, other_run = simulation.open(treatment), simulation.open(simulation.enrol("Birch"), lesson=4)
    simulation.send_back(run, 1, NARRATIVE)
    simulation.send_back(run, 2, ACCURACY)
    simulation.submit(other_run, text=NARRATIVE)
    simulation.submit(simulation.open(control), text=ACCURACY)
    for each in (treatment, control):
        give_tests(each, pre=ACCURACY, post=NARRATIVE)
    sample = draw(kind, random=1, prioritised=len(codable_texts(treatment.study, kind)) - 1)
    client, pages = client_for(coders[0]), set()

    for task in tasks_of(sample, "first"):
        assert re.fullmatch("/coding/texts/[0-9a-f]{24}/", url_of(task))
        response = client.get(url_of(task))
        assert task.item.source.written in response.text
        page = response.text.replace(task.item.source.written, "")
        pages.add((re.sub(r"\w{64}|[0-9a-f]{24}|Question [AB]", "", page), tuple(response.headers)))

    assert {item.is_classed_narrative for item in sample.items.all()} == {True, False}
    [(page, _headers)] = pages
    assert not re.search("Maple|Willow|Birch|treatment|처치|통제", page + client.get("/coding/").text)


def test_the_order_follows_neither_time_nor_the_draw_nor_the_other_coder(classroom, draw, coders):
    draw("test_critique")
    draw("test_critique", random=4, prioritised=4)

    def order_for(coder):
        [queue], items = queues_of(coder), dict(coder.coding_tasks.values_list("token", "item"))
        tokens = [queue.next_unrated()]
        while len(tokens) < len(items):
            tokens.append(queue.next_unrated(after=tokens[-1]))
        assert tokens == sorted(items)
        return [items[token] for token in tokens]

    first, second = map(order_for, coders[:2])

    # Any order that the data decided would be the same for both. By chance, that is one in 16!.
    assert sorted(first) == sorted(second)
    assert first != second


def test_a_new_coder_signs_in_and_reaches_only_her_own_texts(study, classroom, draw, researcher, client_for):
    added = client_for(researcher).post(reverse("coding:add-coder", args=[study.pk]), {"username": "new"})
    client, task = Client(), tasks_of(draw("test_critique"), "first")[0]

    signed_in = client.post(
        "/coding/sign-in/", {"username": "new", "password": added.context["sign_in"].password}, follow=True
    )

    assert signed_in.redirect_chain == [("/coding/", 302)]
    assert client.get(url_of(task)).status_code == 404
    for url in [reverse("coding:home", args=[study.pk]), reverse("sittings:home", args=[classroom.pk])]:
        assert "login" in client.get(url).url
    assert client.get("/api/v1/fidelity/").status_code in {401, 403}


def test_a_coder_who_becomes_a_teacher_of_the_study_stops_coding(classroom, draw, coders, client_for):
    task, client = tasks_of(draw("test_critique"), "first")[0], client_for(coders[0])

    classroom.teachers.add(coders[0])

    assert client.get(url_of(task)).url.startswith("/coding/sign-in/")
    with pytest.raises(Refusal, match="coder1"):
        draw("test_critique")


def test_a_rating_is_whole_private_and_open_to_revision_until_closing(classroom, draw, coders, client_for):
    sample, client = draw("test_critique"), client_for(coders[0])
    own, others = (tasks_of(sample, role)[0] for role in ("first", "second"))
    posted = {"rating-gap": 2, "rating-why": 1, "rating-narrative": 1}

    assert client.post(url_of(own), {**posted, "rating-narrative": 7}).status_code == 400
    assert not own.ratings.exists()
    client.post(url_of(own), posted)
    client.post(url_of(own), {**posted, "rating-gap": 0})
    assert client.get(url_of(own)).text.count(" checked") == 3
    assert " checked" not in client_for(coders[1]).get(url_of(others)).text
    close_sample(sample, adjudicator=coders[2])
    assert client.post(url_of(own), posted).status_code == 409
    assert [question.own_value for question in questions_for(own)] == [0, 1, 1]


def test_adjudication_settles_labels_and_scores_and_changes_no_kappa(
    study, classroom, draw, coders, researcher, client_for
):
    sample = draw("test_critique")
    first, second = [0, 0, 0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1, 1, 0]
    rate_all(sample, "first", first, gap=[0, 0, 1, 1, 2, 2, 2, 2])
    rate_all(sample, "second", second, gap=[0, 0, 1, 1, 2, 2, 2, 0])
    client, url = client_for(researcher), reverse("coding:sample", args=[study.pk, sample.pk])
    client.post(url, {"adjudicator": coders[2].pk})
    before = client.get(url).context["results"]
    assert (before.awaiting_adjudication, before.narrative_rate.gap) == (2, Gap.UNSETTLED)
    assert len(final_test_scores(study)) == 7

    one, other = tasks_of(sample, "adjudicator")
    assert [question.dimension.key for question in questions_for(one)] == ["narrative"]
    assert "coder1" not in client_for(coders[2]).get(url_of(one)).text
    rate(one, {"narrative": 0})
    rate(other, {"narrative": 1, "gap": 1})

    after = client.get(url).context["results"]
    gap, _why, narrative = after.agreements
    assert narrative.kappa == before.agreements[2].kappa
    assert narrative.kappa.value == pytest.approx(cohen_kappa_score(first, second))
    assert gap.kappa.value > gap.linear_kappa.value > gap.quadratic_kappa.value
    assert (narrative.classifier.precision.value, narrative.classifier.recall.value) == (1, 4 / 5)
    assert after.narrative_rate.value == 5 / 8
    scores = final_test_scores(study)
    assert sorted(score.points for score in scores if score.phase == "pre") == [1, 1, 2, 2]
    assert sorted(score.points for score in scores if score.phase == "post") == [2, 3, 3, 3]


def test_the_prioritised_part_enters_no_rate_and_no_score(study, classroom, draw, coders):
    sample = draw("test_critique", random=3, prioritised=2)
    for task in CodingTask.objects.all():
        rate(task, {"narrative": int(task.item.part == "prioritised"), "gap": 0, "why": 0})
    close_sample(sample, adjudicator=coders[2])

    results = results_of(sample)

    assert (results.narrative_rate.value, results.narrative_rate.count) == (0, 3)
    assert {(each.part, each.exact.count) for each in results.agreements} == {
        ("random", 3),
        ("prioritised", 2),
    }
    assert len(final_test_scores(study)) == 3


@pytest.mark.parametrize("sizes", [{"random": 0}, {"prioritised": -1}, {"random": 6, "prioritised": 3}])
def test_impossible_sizes_are_refused(classroom, draw, sizes):
    with pytest.raises(Refusal, match=r"\d|negative|음수"):
        draw("test_critique", **sizes)


def test_a_drawn_answer_cannot_change_and_leaves_with_its_consent(classroom, draw, coders, teacher):
    sample, learner = draw("test_critique"), classroom.learners.first()
    with pytest.raises(Conflict):
        enter_paper(prepare_sitting(classroom, "pre"), learner, {1: "Corrected"}, by=teacher)

    record_consent(learner, "declined", by=teacher)

    assert (len(queues_of(coders[0])[0].entries), results_of(sample).dropped) == (6, 2)


def test_coders_get_no_rehearsal_personal_data_or_distress(study, simulation, give_tests, teacher):
    run = simulation.open(give_tests(simulation.enrol("5-1"), pre="죽고 싶어요", post=ACCURACY))
    simulation.send_back(simulation.open(simulation.enrol("Trial", is_rehearsal=True)))
    private = simulation.submit(run, 1, "내 번호는 010-1234-5678이야")
    review_prompt(private, "return", by=teacher, tags=["대상"], reason="010-1234-5678은 빼고 써 봐요.")
    kept = simulation.send_back(run, 2)

    assert list(codable_texts(study, "prompt")) == [kept.prompt_id]
    assert list(codable_texts(study, "reason")) == [kept.pk]
    assert set(codable_texts(study, "test_critique").values()) == {ACCURACY}


@pytest.fixture
def page_for(simulation, give_tests, draw, coders, client_for, teacher, school):
    """Opens a coder's page for a sample's only answer."""

    def enter(text, **fields):
        classroom = simulation.enrol("Maple", school=school)
        enter_paper(prepare_sitting(classroom, "pre"), classroom.learners.first(), {1: text}, by=teacher)
        if fields:
            classroom.learners.first().test_answers.update(**fields)
        [task] = tasks_of(draw("test_critique"), "first")
        client = client_for(coders[0])
        return lambda: client.get(url_of(task), headers={"accept-language": "en"})

    return enter


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            "5학년 2반 김민준입니다. 010-1234-5678로 알려 줘",
            "[a class] [a name]입니다. [a phone number]로 알려 줘",
        ),
        ("Emma is in maple at Hanbit Primary.", "[a name] is in [a class] at [a school]."),
    ],
)
def test_a_coder_reads_an_answer_without_its_personal_details(page_for, written, shown):
    page = page_for(written)()
    assert page.context["text"] == shown
    assert not re.search("민준|5678|Emma|Hanbit", page.text)


def test_an_answer_waits_in_the_queue_while_its_name_cannot_be_placed(page_for, screener, coders):
    open_page = page_for("ask Emma why", personal_data=["name"], is_unscreened=False)
    screener.is_away = True
    assert not re.search('Emma|type="radio"|left blank', open_page().text)
    assert queues_of(coders[0])[0].next_unrated()
    screener.is_away = False
    assert "ask [a name] why" in open_page().text


def test_a_name_that_the_teacher_called_a_mistake_is_shown(page_for):
    assert "이순신" in page_for("이순신에게 편지를 써 줘", personal_data=[], mistaken_flags=["name"])().text


def test_a_class_is_masked_in_a_prompt_too(simulation, draw, coders, client_for):
    simulation.submit(simulation.open(simulation.enrol("5-1")), text="5학년 1반 잔반 줄이는 방법 알려 줘")
    [task] = tasks_of(draw("prompt"), "first")
    assert "1반" not in client_for(coders[0]).get(url_of(task)).text


def test_editing_a_used_codebook_starts_the_next_version(study, classroom, draw):
    def rename(name):
        fields = {"definition": "Why?", "scale": "ordinal", "categories": [Category("No"), Category("Yes")]}
        return save_dimension(study, "test_critique", "why", name=name, **fields).codebook.version

    assert rename("Before") == 1
    sample = draw("test_critique")

    assert [rename("Before"), rename("After"), rename("Later")] == [1, 2, 2]
    assert sample.dimensions[1].name == "Before"
    assert len({codebook.dimensions.count() for codebook in study.codebooks.all()}) == 1


def test_coders_get_a_text_once_it_is_screened_and_its_flag_is_mistaken(
    study, simulation, teacher, unfetched_models
):
    prompt = simulation.submit(simulation.open(simulation.enrol("5-1")), 1, "이순신에게 편지를 써 줘")
    set_flag_mistaken(prompt, "name", True, by=teacher)
    assert codable_texts(study, "prompt") == {}
    prompt.take(Screening(personal=("name",)))
    prompt.save()
    assert list(codable_texts(study, "prompt")) == [prompt.pk]

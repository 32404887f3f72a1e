"""What holds for every generator. Each strand's own file works its keys and figures out by other means."""

import re
from xml.etree import ElementTree

import pytest

from knowledge.curricula.starter import starter_rows
from knowledge.generators import GENERATORS
from knowledge.generators.korean import fix_particles
from knowledge.items.grading import grade
from knowledge.items.grading.keys import prepare_item
from knowledge.items.mistakes import mistake_in, mistakes_of
from tests.knowledge.generators.reading import EXPRESSION, sample_of, value_of

HANGUL = re.compile("[가-힣]")
UNCHOSEN_PARTICLE = re.compile(r"[가-힣]\([는가를와로]\)")


def test_every_starter_concept_has_questions_and_enough_have_figures_and_mistakes():
    samples = [sample_of(row["generator"]) for row in starter_rows("concepts.csv")]
    assert len(samples) == 125
    assert sum(all(item.figure for item in sample) for sample in samples) >= 45
    assert sum(sum(bool(item.mistakes) for item in sample) > 50 for sample in samples) >= 80


def test_a_mistakes_key_has_one_name():
    made = [each for slug in GENERATORS for item in sample_of(slug) for each in mistakes_of(item)]
    assert len({each.key for each in made}) == len({(each.key, each.name, each.name_en) for each in made})


@pytest.mark.parametrize("slug", GENERATORS)
def test_a_generator_makes_many_sound_items(slug):
    items = {}
    for item in sample_of(slug):
        assert items.setdefault((item.question, item.variant), item).answer == item.answer
    assert len(items) >= 24
    for item in items.values():
        assert value_of(item.answer) >= 0
        prepare_item(item)
        assert grade(item, item.answer if item.choices else item.local_answer)
        wrong = int(item.answer) % len(item.local_choices) + 1 if item.choices else value_of(item.answer) + 1
        assert not grade(item, str(wrong))
        check_wording(item)
        check_hints(item)
        for mistake in mistakes_of(item):
            assert not grade(item, mistake.answer)
            assert mistake_in(item, mistake.answer) == mistake
        for figure in filter(None, [item.figure, item.figure_en]):
            assert ElementTree.fromstring(figure).get("aria-label")


def check_wording(item):
    mistakes = mistakes_of(item)
    korean = [item.question, item.solution, item.hints, item.figure, *(each.reply for each in mistakes)]
    english = [item.question_en, item.solution_en, item.hints_en, item.unit_en, item.choices_en]
    english += [item.figure_en, *(each.name_en + each.reply_en for each in mistakes)]
    assert HANGUL.search(item.question)
    assert not HANGUL.search("".join(english))
    assert not UNCHOSEN_PARTICLE.search("".join(korean))
    for line in f"{item.solution}\n{item.hints}".replace("°", "").splitlines():
        steps = re.sub(r" \((%|cm.?)\)$", "", line).split(" = ")
        if len(steps) > 1 and all(re.fullmatch(EXPRESSION, step) for step in steps):
            assert len(set(map(value_of, steps))) == 1, line


def check_hints(item):
    hints = item.hints.splitlines()
    assert len(set(hints)) == len(hints) == len(item.hints_en.splitlines()) >= 2


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("3을(를) 2을(를) 10을(를)", "3을 2를 10을"),
        ("2/3은(는) 1 3/4은(는)", "2/3는 1 3/4은"),
        ("7으로(로) 6으로(로) 4으로(로)", "7로 6으로 4로"),
        ("0.25과(와) 18과(와) 90°이(가)", "0.25와 18과 90°가"),
    ],
)
def test_a_particle_follows_the_number_as_it_is_read_aloud(written, read):
    assert fix_particles(written) == read

from decimal import Decimal

import pytest
from django.apps import apps
from django.db.models.signals import post_migrate

from core.errors import Conflict, Refusal
from knowledge.library.actions import delete_document, replace_document
from knowledge.library.savings.actions.corrections import (
    add_fact,
    correct_fact,
    remove_fact,
    restore_fact,
    rule_on,
)
from knowledge.library.savings.models import Fact, Paper
from knowledge.library.savings.selectors import accounts_in, savings_documents
from knowledge.library.savings.topics import Topic


def rates(library):
    [account] = accounts_in(library)
    return [float(rate.percent) for rate in account.offer(12)[1:] if rate]


def test_a_fact_is_stored_with_its_place_and_its_quote(otter):
    fact = otter.facts.get(topic=Topic.BASE_RATE)

    assert (fact.rate, fact.paragraph, fact.quote) == (3, 4, "기본금리는 연 3.0%입니다.")


def test_a_correction_counts_at_once_outlives_a_reindex_and_can_be_taken_back(library, otter, read_in):
    fact = otter.facts.get(topic=Topic.BASE_RATE)
    assert rates(library) == [3, 3.5]
    correct_fact(fact, "", Decimal("2.5"))
    assert rates(library) == [2.5, 3]
    read_in(otter.document)
    assert rates(library) == [2.5, 3]
    restore_fact(fact)
    assert rates(library) == [3, 3.5]


def test_a_removed_fact_comes_back_neither_by_a_reindex_nor_from_the_contract(library, otter, add, read_in):
    add("수달 적금 특약.md", "# 수달 적금 특약\n\n가입 대상: 만 14세 이상")
    remove_fact(otter.facts.get(topic=Topic.WHO))
    read_in(otter.document)
    [account] = accounts_in(library)

    assert (len(account.documents), account.eligibility) == (2, None)


def test_a_corrected_base_rate_moves_the_stated_best_rate(library, add):
    text = "# 비버 적금\n\n기본금리는 연 2%입니다.\n\n최고금리는 연 3%입니다.\n\n## 우대금리\n\n최고 연 1%p"
    correct_fact(add("비버 적금.md", text).paper.facts.get(topic=Topic.BASE_RATE), "", Decimal(4))

    assert rates(library) == [4, 5]


def test_a_term_too_short_for_the_bonus_has_no_best_rate(library, add, otter_text):
    add("수달 적금.md", f"{otter_text}\n※ 단, 계약기간이 24개월 이상인 경우 제공")

    assert rates(library) == [3]


def test_a_new_version_keeps_only_corrections_to_what_it_still_says(library, otter, otter_text, read_in):
    correct_fact(otter.facts.get(topic=Topic.WHO), "누구나")
    correct_fact(otter.facts.get(topic=Topic.BASE_RATE), "", Decimal(9))
    newer = read_in(
        replace_document(otter.document, "수달 적금.md", otter_text.replace("3.0", "4.0").encode())
    )

    assert savings_documents(library) == {newer.pk}
    assert (accounts_in(library)[0].value(Topic.WHO), rates(library)) == ("누구나", [4, 4.5])


def test_a_duplicate_gets_the_facts_once_its_twin_is_deleted(library, otter, otter_text, add, read_in):
    copy = add("수달 적금 사본.md", otter_text)
    assert savings_documents(library) == {otter.pk}
    delete_document(otter.document, with_duplicates=False)
    assert (accounts_in(library), Fact.objects.count()) == ([], 0)
    read_in(copy)
    assert (savings_documents(library), rates(library)) == ({copy.pk}, [3, 3.5])


def test_the_teacher_overrules_either_way_and_a_reindex_respects_it(library, otter, add, read_in):
    club = add("우리 반 은행.md", "# 우리 반 은행\n\n기본금리는 연 10%입니다.").paper
    library.refresh_from_db()
    revision = library.revision
    rule_on(otter, is_savings=False)
    rule_on(club, is_savings=True)
    library.refresh_from_db()
    assert library.revision > revision
    read_in(otter.document), read_in(club.document)
    assert (savings_documents(library), rates(library)) == ({club.pk}, [10])


def test_documents_from_before_facts_were_read_get_them_on_migrating(library, otter):
    Paper.objects.all().delete()
    config = apps.get_app_config("classroom")
    post_migrate.send(config, app_config=config, using="default")

    assert rates(library) == [3, 3.5]


@pytest.mark.parametrize(
    ("topic", "text", "rate"),
    [
        (Topic.BASE_RATE, "1년", None),
        (Topic.BASE_RATE, "오래", Decimal(3)),
        (Topic.BONUS, "걷기", Decimal(101)),
        (Topic.LIMIT, "조금", None),
        (Topic.TAX, "sometimes", None),
        (Topic.ABOUT, " ", None),
    ],
)
def test_a_fact_that_no_answer_could_use_is_refused(otter, topic, text, rate):
    with pytest.raises(Refusal):
        add_fact(otter, topic, text, rate)


def test_a_second_term_and_a_change_to_a_fact_that_is_gone_are_conflicts(otter):
    with pytest.raises(Conflict):
        add_fact(otter, Topic.TERM, "2년")
    fact = add_fact(otter, Topic.BONUS, "걷기")
    remove_fact(Fact.objects.get(pk=fact.pk))
    with pytest.raises(Conflict):
        correct_fact(fact, "뛰기")

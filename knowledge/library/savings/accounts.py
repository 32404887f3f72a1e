"""One savings product, as its documents and the teacher together describe it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from knowledge.library.savings.models import Fact, Origin
from knowledge.library.savings.people import Eligibility, Group, eligibility_in, groups_in
from knowledge.library.savings.topics import BONUSES, RATES, SEVERAL, Paying, Topic
from knowledge.library.savings.values import Limits, limits_in, months_in
from knowledge.library.search.products import sort_of
from knowledge.library.search.text import fold

USUAL_MONTHS = 12

_BONUS_TERM = re.compile(r"(?:계약|가입) ?기간이 (\d+(?:개월|년) 이상)")


class Rate(NamedTuple):
    percent: Decimal
    # The rate as stated, or the base rate and the bonus that add up to it.
    facts: tuple[Fact, ...]


class Offer(NamedTuple):
    """The rates for one term. `months` is None where the term is not known, or is counted in days."""

    months: int | None
    base: Rate | None
    best: Rate | None

    @property
    def highest(self) -> Decimal:
        return rate.percent if (rate := self.best or self.base) else Decimal(0)


@dataclass(frozen=True, eq=False)
class Account:
    title: str
    issuer: str
    # The one that covers the most topics comes first.
    documents: list[int]
    # Of all its documents in that order, with those that the teacher removed.
    all_facts: Sequence[Fact]

    def document_on(self, topic: Topic) -> int:
        """A topic's facts come from one document, as a description and its contract repeat each other.

        One that the teacher has changed goes first, so that a fact which she removed does not come back
        from the other.
        """
        topics = next((each for each in (RATES, BONUSES) if topic in each), [topic])
        facts = [fact for fact in self.all_facts if fact.topic in topics]
        return min(facts, key=lambda fact: not fact.is_teachers).paper_id if facts else self.documents[0]

    def on_record(self, topic: Topic) -> list[Fact]:
        facts = [fact for fact in self.all_facts if fact.topic == topic]
        document = self.document_on(topic) if facts else None
        return [fact for fact in facts if fact.paper_id == document]

    def facts(self, topic: Topic) -> list[Fact]:
        return self._in_use[topic]

    def fact(self, topic: Topic) -> Fact | None:
        return next(iter(self.facts(topic)), None)

    def value(self, topic: Topic) -> str:
        return fact.text if (fact := self.fact(topic)) else ""

    @cached_property
    def _in_use(self) -> dict[Topic, list[Fact]]:
        in_use = {}
        for topic in Topic:
            facts = [fact for fact in self.on_record(topic) if fact.origin != Origin.REMOVED]
            in_use[topic] = facts if topic in SEVERAL else sorted(facts, key=lambda f: not f.is_teachers)[:1]
        return in_use

    @cached_property
    def kind(self) -> str:
        """As stated, or else as its name tells."""
        sorts = sort_of(fold(self.title))
        named = Paying.INSTALLMENT if "적금" in sorts else Paying.DEPOSIT if sorts else ""
        return self.value(Topic.KIND) or str(named)

    @cached_property
    def eligibility(self) -> Eligibility | None:
        return eligibility_in(who) if (who := self.value(Topic.WHO)) else None

    @cached_property
    def meant_for(self) -> frozenset[Group]:
        """The groups that its eligibility line, description or name mentions, whoever else may join."""
        named = frozenset(self.eligibility.groups if self.eligibility else ())
        return named | groups_in(self.value(Topic.ABOUT)) | groups_in(self.title, inside_words=True)

    @cached_property
    def limits(self) -> Limits:
        return limits_in(self.value(Topic.LIMIT))

    @cached_property
    def months(self) -> frozenset[int]:
        """The terms offered: as stated, or else those that have a rate."""
        if term := self.value(Topic.TERM):
            return months_in(term)
        return frozenset().union(*(self._months_of[fact.pk] for fact in self.facts(Topic.BASE_RATE)))

    @cached_property
    def _months_of(self) -> dict[int, frozenset[int]]:
        return {fact.pk: months_in(fact.text) for topic in RATES for fact in self.facts(topic)}

    def rates_for(self, topic: Topic, months: int | None) -> list[Fact]:
        """One for each different figure. More than one is an ambiguity."""
        spans = self._months_of
        fitting = [
            fact
            for fact in self.facts(topic)
            if not fact.text or months in spans[fact.pk] or (months is None and not spans[fact.pk])
        ]
        # If several ranges fit, take the latest start: a year gets "12 months and over", not "6 and over".
        start = max((min(spans[fact.pk], default=0) for fact in fitting), default=0)
        closest = [fact for fact in fitting if min(spans[fact.pk], default=0) == start]
        teachers = [fact for fact in fitting if fact.is_teachers and (fact in closest or not fact.text)]
        return list({fact.rate: fact for fact in reversed(teachers or closest)}.values())[::-1]

    def offer(self, months: int | None) -> Offer:
        base, best = (self._only(self.rates_for(topic, months)) for topic in RATES)
        rules = " ".join(fact.text for fact in self.facts(Topic.BONUS_RULE))
        if months and (needed := _BONUS_TERM.search(rules)) and months not in months_in(needed[1]):
            return Offer(months, base, None)
        bonuses = self.facts(Topic.BONUS_CAP) or self.facts(Topic.BONUS)
        if base and (bonus := self._only(bonuses)):
            added = Rate(base.percent + bonus.percent, base.facts + bonus.facts)
            # A stated best rate is out of date once the teacher has corrected one of its parts.
            is_outdated = best and not best.facts[0].is_teachers and any(f.is_teachers for f in added.facts)
            best = added if is_outdated or not best else best
        return Offer(months, base, best if best and (not base or best.percent > base.percent) else None)

    @cached_property
    def offers(self) -> list[Offer]:
        """The offers for one year, and for the shortest term at each different rate."""
        starts = {min(span & self.months, default=0) for span in self._months_of.values()}
        terms = sorted((starts | {min(self.months, default=0), USUAL_MONTHS}) & self.months)
        offers = list(map(self.offer, terms)) or [self.offer(None)]
        return [offer for offer in offers if offer.highest]

    @property
    def usual_offer(self) -> Offer | None:
        """For a year, or else for the term nearest to it."""
        return min(self.offers, key=lambda offer: abs((offer.months or 0) - USUAL_MONTHS), default=None)

    @staticmethod
    def _only(facts: list[Fact]) -> Rate | None:
        return Rate(facts[0].rate, (facts[0],)) if len(facts) == 1 and facts[0].rate is not None else None

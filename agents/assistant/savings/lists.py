"""“Which accounts …?”: facts decide which are in and in what order, and the search judges any other wish."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory, Saver, Wish
from agents.assistant.savings import savers
from agents.assistant.savings.facts import Entry, account_of, as_table, entry_on, rate_entries, subject_of
from agents.assistant.savings.matches import NAMED, Match, matches_for
from agents.assistant.savings.wishes import Order, Request, amended
from knowledge.calculators.models import Method
from knowledge.library.savings.accounts import Account, Offer
from knowledge.library.savings.people import Person
from knowledge.library.savings.topics import Paying, TaxStatus, Topic
from knowledge.library.savings.values import NO_END, about_months_in

LISTED = 5

_BY_RATE = (Order.HIGHEST, Order.HIGHEST_BASE, Order.LOWEST)


def list_accounts(
    inquiry: Inquiry, question: str, request: Request, accounts: list[Account], memory: Memory
) -> Answer | None:
    """Answer with a list of accounts. None if neither their facts nor their documents match the request."""
    # “할머니는?” and “예금은?” change one part of the last wish. A complete question starts a new one.
    is_whole = request.topic or (request.wish.kind and request.is_specific)
    is_follow_up = request.is_among_the_listed or request.wants_others or not is_whole
    wish = amended(memory.wish, request.wish) if memory.wish and is_follow_up else request.wish
    if request.mention and request.mention.saver is None:
        text = _("How old is that person? Some accounts are only for certain ages.")
        return Answer([Claim(text)], memory=replace(memory.moved_to(None), wish=wish, saver=None))
    memory = remembering(request, memory)
    options = _options(_pool(request, accounts, memory), wish, memory.saver)
    fitting = [option.account for option in options]
    matches = matches_for(inquiry, question, request.topic, fitting) if request.topic else {}
    if request.topic and not matches and wish.is_open and not (request.mention or request.wants_advice):
        return None
    # With no other criterion, list the accounts that the pupil may join.
    if wish.is_open and not matches and memory.saver is None:
        memory = replace(memory, saver=memory.pupil or savers.CLASSROOM)
        options = _options(fitting, wish, memory.saver)
    saver = memory.saver
    chosen = _best([replace(option, match=matches.get(option.account)) for option in options], wish)

    opening = [Claim(savers.in_a_sentence(saver))] if saver else []
    memory = replace(memory.moved_to(None), wish=wish)
    if not chosen:
        return Answer([*opening, Claim(_("I found no such account in these documents."))], memory=memory)
    if request.topic and not matches:
        opening.append(Claim(_("The documents may not cover all that you asked for.")))
    claims = [claim for number, option in enumerate(chosen, start=1) for claim in option.claims(number)]
    return Answer(
        [
            *opening,
            Claim(_heading(wish)),
            *claims,
            Claim(_("Ask about any of them by its name or its number.")),
        ],
        answerable=True,
        memory=replace(memory, listed=[subject_of(option.account) for option in chosen]),
    )


def remembering(request: Request, memory: Memory) -> Memory:
    """Remember the saver whom the request names, and the pupil's own age for a later "me"."""
    if not (request.mention and (saver := request.mention.saver)):
        return memory
    # An age by itself, after the classroom's was assumed, is the pupil's own.
    answers_us = bool(memory.saver and memory.saver.is_assumed and request.mention.is_only_an_age)
    is_own = (request.mention.is_pupil or answers_us) and not saver.is_assumed
    return replace(memory, saver=saver, pupil=saver if is_own else memory.pupil)


def _pool(request: Request, accounts: list[Account], memory: Memory) -> list[Account]:
    shown = [account_of(subject, accounts) for subject in memory.listed]
    if request.is_among_the_listed and any(shown):
        return list(filter(None, shown))
    if request.wants_others:
        seen = [account_of(memory.subject, accounts)] if memory.subject else shown
        return [account for account in accounts if account not in seen]
    return accounts


def _options(accounts: list[Account], wish: Wish, saver: Saver | None) -> list["_Option"]:
    # Children call any account 적금, so that word alone excludes no account at this stage.
    kinds = ("", Paying.INSTALLMENT)
    options = (_Option(each, wish, saver) for each in accounts if wish.kind in (*kinds, each.kind))
    return [option for option in options if option.fits]


def _best(options: list["_Option"], wish: Wish) -> list["_Option"]:
    # Other words filter the accounts only if no fact has done so. Otherwise they only rank them.
    if wish.is_open and any(option.match for option in options):
        options = [option for option in options if option.merit]
    elif wish.order:
        options = [option for option in options if option.match] or options
    if not wish.order:
        options.sort(key=lambda option: option.suitability)
    # An account of another kind than the one asked for is kept only if it ranks first.
    leader = next((each for each in options[:1] if not wish.order and (each.match or each.is_meant)), None)
    options = [each for each in options if each is leader or wish.kind in ("", each.account.kind)] or options
    if wish.order:
        options = sorted((each for each in options if each.measure is not None), key=lambda each: each.rank)
    return options[:LISTED]


def _heading(wish: Wish) -> str:
    headings = {
        Order.HIGHEST: _("The highest rates come first. A bonus counts only if you meet its conditions."),
        Order.HIGHEST_BASE: _("The highest base rates come first."),
        Order.LOWEST: _("The lowest base rates come first."),
    }
    usual = _("These come closest to your question. Check who each one is for.")
    return headings.get(Order(wish.order), usual) if wish.order else usual


@dataclass
class _Option:
    """One account, and how well it fits a wish."""

    account: Account
    wish: Wish
    saver: Saver | None
    match: Match | None = None

    @cached_property
    def person(self) -> Person | None:
        return savers.person_of(self.saver) if self.saver else None

    @cached_property
    def months(self) -> list[int]:
        """The terms that it offers and the pupil wants."""
        low, high = self.wish.months or (1, NO_END)
        offered = self.account.months or about_months_in(self.account.value(Topic.TERM))
        return sorted(months for months in offered if low <= months <= high)

    @cached_property
    def offer(self) -> Offer | None:
        account, order = self.account, self.wish.order
        offers = account.offers
        if self.wish.months and account.months:
            offers = [each for each in offers if each.months in self.months]
            offers += [each for each in map(account.offer, self.months[:1]) if each.highest]
        if order == Order.HIGHEST:
            return max(offers, key=lambda offer: offer.highest, default=None)
        if order in _BY_RATE:
            pick = min if order == Order.LOWEST else max
            return pick(offers, key=lambda offer: offer.base.percent if offer.base else 0, default=None)
        if order:
            return (min if order == Order.SHORTEST else max)(
                offers, key=lambda o: o.months or 0, default=None
            )
        return account.usual_offer if account.usual_offer in offers else next(iter(offers), None)

    @property
    def share_admitted(self) -> float | None:
        """The share of the person's possible ages that may join. None if person or eligibility is unknown."""
        if self.person is None or self.account.eligibility is None:
            return None
        return len(self.account.eligibility.ages_admitted(self.person)) / len(self.person.ages)

    @property
    def fits(self) -> bool:
        account, wish = self.account, self.wish
        # An account that only some of the classroom may join is not offered to all of it.
        is_shut_out = self.share_admitted is not None and (
            self.share_admitted == 0 or bool(self.saver and self.saver.is_assumed and self.share_admitted < 1)
        )
        return not (
            is_shut_out
            or (wish.banks and account.issuer not in wish.banks)
            or (wish.months and not self.months)
            or (wish.amount and not account.limits.allow(wish.amount))
            or (wish.is_compound and account.value(Topic.METHOD) != Method.MONTHLY_COMPOUND)
            or (wish.is_tax_free and not self.is_tax_free)
            or (wish.least_rate and not (self.offer and self.offer.highest >= Fraction(wish.least_rate)))
        )

    @property
    def is_tax_free(self) -> bool:
        status = self.account.value(Topic.TAX)
        is_exempted = self.person is not None and self.person.is_exempt_from_tax
        return status == TaxStatus.EXEMPT or (status == TaxStatus.EXEMPT_FOR_SOME and is_exempted)

    @property
    def is_reserved(self) -> bool:
        eligibility = self.account.eligibility
        return eligibility is not None and eligibility.is_for_a_group

    @property
    def is_meant(self) -> bool:
        """Whether the account targets this person's group, by its name, description or age limit."""
        if self.person is None:
            return False
        ages = self.account.eligibility.ages if self.account.eligibility else None
        is_their_age = ages is not None and self.person.is_singled_out_by(ages)
        return is_their_age or any(map(self.person.belongs_to, self.account.meant_for))

    @property
    def merit(self) -> float:
        """The text match's score, plus a bonus if the account targets the person whom the pupil named."""
        is_theirs = self.is_meant and self.saver is not None and not self.saver.is_assumed
        return (self.match.score if self.match else 0) + NAMED * is_theirs

    @property
    def suitability(self) -> tuple:
        """A sort key, best first. It uses the base rate, as children cannot earn most bonuses."""
        is_aimed_elsewhere = not self.is_meant and bool(self.account.meant_for)
        return (
            -self.merit,
            not self.is_meant,
            self.person is not None and self.share_admitted is None,
            is_aimed_elsewhere,
            -(self.share_admitted or 0),
            not (self.is_meant and self.is_reserved),
            # If a term was asked for, prefer an account that offers only that term.
            bool(self.wish.months) and len(self.account.months) > 1,
            -(self.offer.base.percent if self.offer and self.offer.base else 0),
        )

    @property
    def measure(self) -> float | None:
        """The ascending sort key for the order that the wish asks for. None if it is not known."""
        base = self.offer.base if self.offer else None
        match self.wish.order:
            case Order.HIGHEST if self.offer:
                return -float(self.offer.highest)
            case Order.HIGHEST_BASE if base:
                return -float(base.percent)
            case Order.LOWEST if base:
                return float(base.percent)
            case Order.SHORTEST if self.months:
                return self.months[0]
            case Order.LONGEST if self.months:
                return -self.months[-1]
        return None

    @property
    def rank(self) -> tuple:
        return self.measure, self.is_reserved and not self.is_meant, self.suitability

    def claims(self, number: int) -> list[Claim]:
        account, wish = self.account, self.wish
        who = entry_on(Topic.WHO, account) or Entry(str(Topic.WHO.label), _("The documents do not say."))
        asked = {
            Topic.TERM: wish.months or (wish.order and wish.order not in _BY_RATE),
            Topic.LIMIT: wish.amount,
            Topic.METHOD: wish.is_compound,
            Topic.TAX: wish.is_tax_free,
        }
        entries = [who, *rate_entries(account, self.offer)]
        entries += filter(None, (entry_on(topic, account) for topic, is_asked in asked.items() if is_asked))
        table = as_table(f"{number}. {account.title}", entries)
        return [table, self.match.claim] if self.match and self.match.claim else [table]

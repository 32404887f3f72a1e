import unicodedata
from collections.abc import Iterable

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind, learner_in_log
from classroom.models import Card, Classroom, Learner, Team, User
from classroom.people import guessing
from classroom.people.access import CARD_SESSION_KEY, PREVIEW_SESSION_KEY, card_of, is_preview
from core import journal
from core.errors import Refusal
from core.live import notify


@transaction.atomic
def current_card(holder: Team | Learner) -> Card:
    """Learners get their first card when it is first wanted."""
    return holder.cards.get_or_create(revoked_at=None)[0]


@transaction.atomic
def print_cards(classroom: Classroom, public_url: str, *, by: Actor) -> list[Card]:
    """The classroom's cards, teams first. The address is kept, to warn when it stops being right."""
    events.lock(classroom)
    Card.objects.bulk_create(
        Card(learner=learner)
        for learner in classroom.learners.exclude(pk__in=Card.objects.filter(team=None).values("learner"))
    )
    if classroom.cards_printed_for != public_url:
        classroom.cards_printed_for = public_url
        classroom.save(update_fields=["cards_printed_for"])
        events.record(classroom, Kind.CARDS_PRINTED, by)
    cards = Card.objects.filter(revoked_at=None).select_related("team", "learner")
    return [
        *cards.filter(team__classroom=classroom).order_by("team__number"),
        *cards.filter(learner__classroom=classroom).order_by("learner__sort_key"),
    ]


@transaction.atomic
def reissue_card(holder: Team | Learner, *, by: Actor) -> Card:
    """Replace a lost card, which signs out every device that used it."""
    events.lock(holder.classroom)
    if lost := holder.cards.filter(revoked_at=None).first():
        holder.cards.filter(pk=lost.pk).update(revoked_at=timezone.now())
        journal.record(journal.Kind.CARD, row=lost.pk, mark=journal.fingerprint(lost.token))
    card = holder.cards.create()
    events.record(
        holder.classroom, Kind.CARD_REISSUED, by, card=card.pk, team=card.team_id, learner=card.learner_id
    )
    _recheck_sockets(holder)
    return card


def sign_in_by_code(request: HttpRequest, typed: str) -> Card:
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()
    if not code.isascii():
        raise Refusal(_("Switch the keyboard to English letters, then type the code again."))
    with guessing.counted_guess(request):
        card = Card.objects.filter(code=code, revoked_at=None).first()
        if card is None:
            raise Refusal(_("That code is not right. Check your card and try again."))
    return _sign_in(request, card)


def sign_in_by_token(request: HttpRequest, token: str) -> Card:
    card = Card.objects.filter(token=token, revoked_at=None).first()
    if card is None:
        raise Refusal(_("This card no longer works. Ask your teacher for a new one."))
    return _sign_in(request, card)


def start_preview(request: HttpRequest, team: Team, *, by: User) -> None:
    """Let the teacher's own browser see a team's screen. She stays signed in as herself."""
    sign_out(request)
    request.session.update({CARD_SESSION_KEY: current_card(team.writer).pk, PREVIEW_SESSION_KEY: True})
    events.record(team.classroom, Kind.PREVIEW_STARTED, by, team=team.pk, **learner_in_log(team))


def sign_out(request: HttpRequest) -> None:
    if (card := card_of(request)) and not is_preview(request):
        events.record(card.holder.classroom, Kind.SIGNED_OUT, card.holder, card=card.pk)
    for key in (CARD_SESSION_KEY, PREVIEW_SESSION_KEY):
        request.session.pop(key, None)
    if card:
        request.session.save()  # The sockets read the stored session, and will not wait for the reply.
        _recheck_sockets(card.holder)


def _recheck_sockets(holder: Team | Learner) -> None:
    """Make open sockets check their access again."""
    also_opened: Iterable[Team | Learner]
    if isinstance(holder, Team):
        also_opened = Learner.objects.filter(memberships__team=holder)  # Its members' practice
    else:
        also_opened = Team.with_solo.filter(learner=holder)
    notify(holder.topic, *(each.topic for each in also_opened))


def _sign_in(request: HttpRequest, card: Card) -> Card:
    # First, so that the old page never sees its session signed out and reloads over the sign-in.
    request.session.cycle_key()
    sign_out(request)
    request.session.update({CARD_SESSION_KEY: card.pk, guessing.LAST_CARD_SESSION_KEY: card.pk})
    events.record(card.holder.classroom, Kind.SIGNED_IN, card.holder, card=card.pk)
    return card

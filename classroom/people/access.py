"""Look-ups scoped to the caller. What a caller may not see is a 404, as if it did not exist."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.auth import get_user
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classroom.models import Card, Classroom, Course, Learner, Team, User
from core.database.rows import one_or_none
from core.errors import Conflict, Forbidden
from core.web.sessions import SessionStore

Row = TypeVar("Row", bound=Model)
View = Callable[..., HttpResponse]

# Apart from Django's own sign-in, so that a teacher can try a card without losing hers.
CARD_SESSION_KEY = "card"
PREVIEW_SESSION_KEY = "previewing"


def user_of(request: HttpRequest) -> User:
    """For views behind the admin's sign-in."""
    assert isinstance(request.user, User)
    return request.user


def classrooms_of(user: User) -> QuerySet[Classroom]:
    return Classroom.objects.all() if user.is_superuser else Classroom.objects.filter(teachers=user)


def within_classrooms(rows: QuerySet[Row], path: str, user: User) -> QuerySet[Row]:
    """Keep the rows whose classroom, reached by the look-up `path`, is one of the user's."""
    return rows if user.is_superuser else rows.filter(**{f"{path}__in": classrooms_of(user)})


def courses_of(user: User) -> QuerySet[Course]:
    """Those she may teach, read and copy: her own, the shipped ones, her co-teachers' and her school's."""
    if user.is_superuser:
        return Course.objects.all()
    co_teachers = User.objects.filter(classrooms__teachers=user)
    at_her_school = Q(shared_with=user.school_id) if user.school_id else Q()
    return Course.objects.filter(Q(owner=None) | Q(owner=user) | Q(owner__in=co_teachers) | at_her_school)


def classroom_of(user: User, pk: int) -> Classroom | None:
    return one_or_none(classrooms_of(user).filter(pk=pk))


def card_of(request: HttpRequest) -> Card | None:
    if not (card_id := request.session.get(CARD_SESSION_KEY)):
        return None
    card = one_or_none(Card.objects.filter(pk=card_id, revoked_at=None).select_related("team__classroom"))
    if card and is_preview(request) and not _teaches(request, card.holder.classroom):
        return None
    return card


def _teaches(request: HttpRequest, classroom: Classroom) -> bool:
    """A preview is valid only while its teacher is signed in and still teaches the classroom."""
    user = get_user(request)
    return isinstance(user, User) and classroom_of(user, classroom.pk) is not None


def teacher_required(view: View) -> View:
    """The route's `classroom_id` becomes the teacher's classroom, the view's second argument."""

    @wraps(view)
    def wrapper(request: HttpRequest, classroom_id: int, **kwargs: Any) -> HttpResponse:
        if (classroom := classroom_of(user_of(request), classroom_id)) is None:
            raise Http404
        return view(request, classroom, **kwargs)

    return admin.site.admin_view(wrapper)


def _is_fetch_during_sign_in(request: HttpRequest) -> bool:
    """A live page that is redirected reloads, which would cancel the sign-in under way."""
    assert isinstance(request.session, SessionStore)
    return "X-Revision" in request.headers and request.session.awaits_new_cookie()


def lesson_team_of(card: Card) -> Team | None:
    """The team that this card writes as in a lesson. A learner's card writes solo, never for her group."""
    return card.team or Team.with_solo.filter(learner=card.learner_id).select_related("learner").first()


def _card_required(signs_in_as: Callable[[Card], Team | Learner | None]) -> Callable[[View], View]:
    def decorator(view: View) -> View:
        @wraps(view)
        def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            card = card_of(request)
            if card is None and _is_fetch_during_sign_in(request):
                return HttpResponse(status=HTTPStatus.CONFLICT)
            if not (card and (pupils := signs_in_as(card))):
                return redirect("sign-in")
            return view(request, pupils, **kwargs)

        return wrapper

    return decorator


# The signed-in team or learner becomes the view's second argument.
team_required = _card_required(lambda card: card.team)
learner_required = _card_required(lambda card: card.learner)
holder_required = _card_required(lambda card: card.holder)
lesson_team_required = _card_required(lesson_team_of)


def is_preview(request: HttpRequest) -> bool:
    return PREVIEW_SESSION_KEY in request.session


def team_action(view: View) -> View:
    """A post in a lesson, by a numbered team or a solo one."""
    return require_POST(lesson_team_required(_in_own_name(view)))


def holder_action(view: View) -> View:
    """A post by the signed-in team or learner."""
    return require_POST(holder_required(_in_own_name(view)))


def _in_own_name(view: View) -> View:
    """Refuse a post from another card's page, or from a teacher's preview in a study's classroom."""

    @wraps(view)
    def wrapper(request: HttpRequest, holder: Team | Learner, **kwargs: Any) -> HttpResponse:
        # Tabs share one sign-in, so an old tab can still be sending another team's words.
        if request.headers.get("X-Topic", holder.topic) != holder.topic:
            raise Conflict(_("This page is out of date. Please reload it and try again."))
        if is_preview(request) and holder.classroom.study_id and not holder.classroom.is_rehearsal:
            raise Forbidden(_("In a study's classroom a preview can only look."))
        return view(request, holder, **kwargs)

    return wrapper


def teacher_action(view: View) -> View:
    return require_POST(teacher_required(view))

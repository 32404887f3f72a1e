"""The lesson's three screens. Each is rendered once for all the devices that show it."""

from typing import Any

from classroom.gate import selectors
from classroom.lessons.selectors.drafts import Writing
from classroom.lessons.selectors.runs import (
    is_any_lesson_open,
    is_chat,
    open_run,
    published_demonstration,
    run_around,
)
from classroom.lessons.selectors.work import place_in_line, work_on_screens
from classroom.models import Classroom, Gate, LessonRun, Mode, PromptVersion, Team
from classroom.safety.selectors import is_offered_support, unseen_alerts
from core.live import SharedFragment
from core.live.pages import render_shared

TEAM_PAGE = "classroom/gate/team/lesson.html"
BOARD = "classroom/gate/desk/board.html"
PROJECTOR_SCREEN = "classroom/gate/projector/screen.html"


def team_context(team: Team) -> dict[str, Any]:
    around = run_around(team)
    run = around if around and around.lesson.is_for(team) else None
    work = work_on_screens(run, [team])[0] if run else None
    is_waiting = work and work.latest and work.latest.status == PromptVersion.Status.PENDING
    return {
        "team": team,
        "classroom": team.classroom,
        "run": run,
        "needs_other_card": around is not None and run is None,
        "work": work,
        "writing": Writing(work) if work else None,
        "place": place_in_line(team) if is_waiting else None,
        "offers_support": is_offered_support(team.writer),
    }


def _team_page(team: Team) -> str:
    return render_shared(TEAM_PAGE, team_context(team))


def _new_place(team: Team, _parts: set[str]) -> str | None:
    place = place_in_line(team)
    return render_shared("classroom/gate/team/state.html", {"team": team, "place": place}) if place else None


def desk_context(classroom: Classroom, run: LessonRun | None) -> dict[str, Any]:
    cards = selectors.desk_cards(classroom, run)
    judging = list(run.of_all_versions().order_by("pk")) if run and run.mode == Mode.JUDGE else []
    return {
        "classroom": classroom,
        "alerts": unseen_alerts(classroom),
        "run": run,
        **_cards_context(classroom, cards),
        "gates": Gate.choices if run and is_chat(run) and not classroom.study_id else [],
        "is_dealt": any(card.work.dealt for card in cards if card.work and card.work.run == run),
        "projected": selectors.projected_prompts(classroom, run),
        "demonstrations": list(selectors.demonstrations_in(classroom).filter(run__in=judging)),
        "first_run_id": judging[0].pk if judging else None,
        "closes_a_lesson": run is not None or is_any_lesson_open(classroom),
    }


def _cards_context(classroom: Classroom, cards: list[selectors.DeskCard]) -> dict[str, Any]:
    has_chats = any(card.is_chat for card in cards)
    decisions = selectors.decisions_in_grace(classroom) if has_chats else []
    return {"cards": cards, "has_chats": has_chats, "decisions": decisions}


def _board(classroom: Classroom) -> str | None:
    """With no lesson open, it lists the viewer's own lessons."""
    run = open_run(classroom)
    return render_shared(BOARD, desk_context(classroom, run)) if run else None


def _changed_cards(classroom: Classroom, team_ids: set[str]) -> str | None:
    if (run := open_run(classroom)) is None:
        return None
    cards = selectors.desk_cards(classroom, run, team_ids=team_ids)
    context = {"classroom": classroom, "run": run, **_cards_context(classroom, cards)}
    return render_shared("classroom/gate/desk/changed_cards.html", context)


def projector_context(classroom: Classroom) -> dict[str, Any]:
    run = open_run(classroom)
    return {
        "run": run,
        "prompts": selectors.projected_prompts(classroom, run),
        "demonstration": published_demonstration(run) if run else None,
    }


def _projector_screen(classroom: Classroom) -> str:
    return render_shared(PROJECTOR_SCREEN, projector_context(classroom))


TEAM = SharedFragment(whole=_team_page, parts=_new_place)
DESK = SharedFragment(whole=_board, parts=_changed_cards)
PROJECTOR = SharedFragment(whole=_projector_screen, parts=lambda *_: "")  # It shows none of the cards.

from django.urls import path, register_converter

from classroom.gate.access import TeamKeyConverter
from classroom.gate.views import hints, team
from classroom.gate.views.desk import gate, lesson, pages, work
from classroom.people.access import teacher_action, team_action
from classroom.people.views import printouts
from classroom.safety.urls import safety_desk_patterns

register_converter(TeamKeyConverter, "team_key")

team_patterns = [
    path("", team.home, name="home"),
    path("lessons/<int:run_id>/prompts/", team.submit, name="submit"),
    path("lessons/<int:run_id>/prompts/<int:prompt_id>/tags/", team.tag, name="tag"),
    path("lessons/<int:run_id>/reflection/", team.reflect, name="reflect"),
    path("answers/<int:answer_id>/retry/", team.retry, name="retry"),
    path("answers/<int:answer_id>/options/<int:option>/", team.judge, name="judge"),
    path("peer-returns/<int:peer_return_id>/", team.peer_return, name="peer-return"),
    path("hints/prompt/", team_action(hints.lesson_hint), name="prompt-hint"),
    path("hints/reason/", team_action(hints.reason_hint), name="reason-hint"),
]

desk_patterns = [
    path("", pages.home, name="home"),
    path("lessons/", pages.lessons, name="lessons"),
    path("projector/", pages.projector, name="projector"),
    path("portfolios/", work.portfolios, name="portfolios"),
    path("portfolios/<team_key:team_key>/", work.portfolios, name="portfolio"),
    path("runs/<int:run_id>/drafts/", work.overview, name="overview"),
    path("runs/<int:run_id>/drafts/all/", work.drafts, name="drafts"),
    path("runs/<int:run_id>/drafts/<team_key:team_key>/", work.drafts, name="drafts-of"),
    path("connections/", pages.connections, name="connections"),
    path("cards/", printouts.cards, name="cards"),
    # The gate
    path("prompts/<int:prompt_id>/review/", gate.review, name="review"),
    path("prompts/<int:prompt_id>/release/", gate.release, name="release"),
    path("prompts/<int:prompt_id>/withdraw/", gate.withdraw, name="withdraw"),
    path("peer-returns/<int:peer_return_id>/release/", gate.release_peer_return, name="release-peer-return"),
    path("reviews/<int:review_id>/take-back/", gate.take_back, name="take-back"),
    path("prompts/pass/", gate.pass_several, name="pass-several"),
    path("reviews/take-back/", gate.take_back_several, name="take-back-several"),
    path("answers/<int:answer_id>/retry/", gate.retry, name="retry"),
    path("answers/<int:answer_id>/hide/", gate.set_hidden, {"hidden": True}, name="hide"),
    path("answers/<int:answer_id>/show/", gate.set_hidden, {"hidden": False}, name="show"),
    path("hints/prompt/", teacher_action(hints.lesson_hint), name="prompt-hint"),
    path("hints/reason/", teacher_action(hints.reason_hint), name="reason-hint"),
    *safety_desk_patterns,
    # The lesson and the room
    path("lessons/<int:lesson_id>/open/", lesson.open_lesson, name="open-lesson"),
    path("lessons/close/", lesson.close_lesson, name="close-lesson"),
    path("teams/<team_key:team_key>/reopen/<int:run_id>/", lesson.reopen_for_team, name="reopen-for-team"),
    path("teams/<team_key:team_key>/close/", lesson.close_for_team, name="close-for-team"),
    path("teams/<team_key:team_key>/preview/", lesson.preview, name="preview"),
    path("pause/", lesson.set_paused, {"paused": True}, name="pause"),
    path("resume/", lesson.set_paused, {"paused": False}, name="resume"),
    path("projector/add/<int:prompt_id>/", lesson.set_projected, {"projected": True}, name="project"),
    path("projector/remove/<int:prompt_id>/", lesson.set_projected, {"projected": False}, name="unproject"),
    path("projector/clear/", lesson.clear_projector, name="clear-projector"),
    path("runs/<int:run_id>/gate/", lesson.set_gate, name="set-gate"),
    path("runs/<int:run_id>/deal/", lesson.deal, name="deal"),
    path("runs/<int:run_id>/demonstrations/", lesson.ask, name="ask"),
    path("demonstrations/<int:demonstration_id>/release/", lesson.release_own, name="release-own"),
    path("demonstrations/<int:demonstration_id>/publish/", lesson.publish, name="publish"),
]

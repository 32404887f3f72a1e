from django.urls import include, path

from classroom.views import desk, printouts, sign_in, team

team_patterns = [
    path("", team.home, name="home"),
    path("lessons/<int:run_id>/prompts/", team.submit, name="submit"),
    path("answers/<int:answer_id>/retry/", team.retry, name="retry"),
]

desk_patterns = [
    path("", desk.home, name="home"),
    path("cards/", printouts.cards, name="cards"),
    path("lesson/open/", desk.open_lesson, name="open-lesson"),
    path("lesson/close/", desk.close_lesson, name="close-lesson"),
    path("prompts/<int:prompt_id>/review/", desk.review, name="review"),
    path("reviews/<int:review_id>/take-back/", desk.take_back, name="take-back"),
    path("answers/<int:answer_id>/retry/", desk.retry, name="retry"),
]

urlpatterns = [
    path("", sign_in.sign_in, name="sign-in"),
    path("join/<slug:token>/", sign_in.join, name="join"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("team/", include((team_patterns, "team"))),
    path("admin/desk/<int:classroom_id>/", include((desk_patterns, "desk"))),
]

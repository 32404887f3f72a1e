"""A lesson in progress, played through the real actions. Team 1 is left free for the visitor.

Nothing is passed, so seeding never calls a model.
"""

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import apply_review, review_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Classroom, Lesson, User

VAGUE = "잔반 줄이는 방법 알려 줘."
REASON = "우리 반을 모르는 사람이 읽으면 누가 무엇을 남기는지 떠올리지 못해 막막할 거예요."
REVISED = "우리 반 24명 중 15명이 나물 반찬을 남겨. 5학년이 돈 없이 해 볼 잔반 줄이는 방법 알려 줘."
WAITING = {
    2: REVISED,
    3: "급식실에 붙일 포스터 문구 만들어 줘.",
    4: "1학년 동생들이 채소를 한 입이라도 먹어 보게 하는 놀이를 알려 줘.",
}


def play_lesson(classroom: Classroom, teacher: User) -> None:
    run = open_lesson(
        classroom, Lesson.objects.filter(course__slug="leftovers", number=3).latest("version"), by=teacher
    )
    teams = {team.number: team for team in classroom.teams.all()}
    if classroom.allows_returns:
        first = submit_prompt(teams[2], run, VAGUE)
        apply_review(review_prompt(first, "return", by=teacher, tags=["상황", "대상"], reason=REASON))
    for number, text in WAITING.items():
        submit_prompt(teams[number], run, text)

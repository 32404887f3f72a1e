"""Two lessons through the real gate. One answer asks back and is retried, so the dashboard has a finding."""

from typing import NamedTuple

from agents.answers import guard
from agents.answers.actions import record_verdict
from agents.calls.system_prompts import current_system_prompt
from agents.models import ModelCall, Outcome, Provider, Purpose
from classroom.gate.actions.answers import ANSWER_JOB, record_answer
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.labelling import Screening
from classroom.lessons.actions.runs import close_lesson, open_lesson
from classroom.models import Answer, Classroom, Lesson, User
from core.jobs import queue
from core.jobs.models import Job

MODEL = "simulated-model-1"
ASKS_BACK = "어떤 반찬이 많이 남는지 알려 주세요."


class Exchange(NamedTuple):
    first: str
    reasons: tuple[str, str]
    revised: str
    answer: str


EXCHANGES = {
    3: Exchange(
        "잔반 줄이는 방법 알려 줘.",
        (
            "우리 반을 모르는 사람이 읽으면 누가 무엇을 남기는지 떠올리지 못해 막막할 거예요.",
            "처음 읽는 사람은 어떤 반찬 이야기인지 몰라서 헷갈릴 것 같아요.",
        ),
        "우리 반 24명 중 15명이 나물을 남겨. 6학년이 해 볼 잔반 줄이는 방법 알려 줘.",
        "(simulated) 먹을 만큼만 받고, 더 먹고 싶으면 다시 받아요.",
    ),
    4: Exchange(
        "급식 캠페인 만들어 줘.",
        (
            "내가 읽어 보니 누구에게 하는 캠페인인지 몰라 장면이 그려지지 않았어요.",
            "이 글만 읽은 사람은 돈을 써도 되는지 몰라 망설일 거예요.",
        ),
        "1학년 동생들에게 돈 없이 일주일 동안 할 급식 캠페인 만들어 줘.",
        "(simulated) 날마다 채소를 한 입 먹은 친구에게 손뼉을 쳐 주는 주간을 열어요.",
    ),
}


def teach(classrooms: list[Classroom], lessons: list[Lesson], teacher: User) -> None:
    control = next(classroom for classroom in classrooms if not classroom.allows_returns)
    for place, classroom in enumerate(classrooms):
        for turn, (lesson, team) in enumerate(zip(lessons, classroom.teams.all(), strict=True)):
            run, exchange = open_lesson(classroom, lesson, by=teacher), EXCHANGES[lesson.number]
            prompt = submit_prompt(team, run, exchange.first)
            if classroom.allows_returns:
                review_prompt(prompt, "return", by=teacher, tags=["대상"], reason=exchange.reasons[place % 2])
                prompt = submit_prompt(team, run, exchange.revised)
            review_prompt(prompt, "pass", by=teacher)
            first_try = ASKS_BACK if (classroom, turn) == (control, 0) else exchange.answer
            _answer(Answer.objects.get(prompt=prompt), first_try, exchange.answer)
        close_lesson(classroom, by=teacher)


def _answer(answer: Answer, first_try: str, retry: str) -> None:
    """Takes the answer's job before any worker can, and runs the real guard on the written replies."""
    job = Job.objects.get(name=ANSWER_JOB, payload={"answer": answer.pk})
    lease = queue.claim(job.lane, only=job)
    assert lease is not None
    verdict = guard.check(_reply(answer, first_try), lambda: _reply(answer, retry, guard.retry_instruction()))
    record_answer(answer, verdict.shown.texts, lease=lease, screening=Screening())
    record_verdict(answer, verdict)


def _reply(answer: Answer, text: str, retry_instruction: str = "") -> guard.Draft:
    """The ledger names no provider, since nothing was sent."""
    system_prompt = current_system_prompt(Purpose.LESSON_ANSWER)
    call = ModelCall.objects.create(
        purpose=Purpose.LESSON_ANSWER,
        classroom=answer.run.classroom,
        answer=answer,
        provider=Provider.NULL,
        requested_model=MODEL,
        returned_model=MODEL,
        system_prompt=system_prompt,
        system_prompt_hash=system_prompt.sha256,
        retry_instruction=retry_instruction,
        messages=[{"role": "user", "content": answer.question}],
        reply=text,
        outcome=Outcome.OK,
    )
    return guard.Draft(call, [text], Answer.Shape.WHOLE)

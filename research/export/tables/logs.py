"""The ledger and the event log. Their rows take their owners from the rows that they point at."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import models
from django.utils.translation import pgettext_lazy

from agents.models import ModelCall, Outcome, PipelineTrace, Provider, Purpose
from classroom.models import Event
from research.export.columns import DERIVED, Column, Record, Type
from research.export.origins import PATHS, Origin, Paths
from research.export.scope import Scope
from research.export.tables.base import LEARNER, RUN, table
from research.export.texts import TEXT_STATUS, TextStatus, with_status

LOGGED = Paths("classroom", "created_at")
# The keys by which events point at rows, where they are not the table's own name.
_TABLE_OF_KEY = {
    "run": "lessonrun",
    "prompt": "promptversion",
    "peer_return": "peerreturn",
    "tagging": "selftagging",
    "test_answer": "testanswer",
}


class Role(models.TextChoices):
    SYSTEM = "system", pgettext_lazy("who acted", "The server")
    ADULT = "user", pgettext_lazy("who acted", "A teacher or researcher")
    TEAM = "team", pgettext_lazy("who acted", "A team")
    LEARNER = "learner", pgettext_lazy("who acted", "A learner")


@table(
    "model_calls",
    "A call to a model. Texts are given for lesson answers and library questions",
    "모델 호출. 글은 차시 답변과 자료실 질문에만 있음",
    [
        RUN,
        *LEARNER,
        Column("call_id", Type.ID, "Call id", "호출 번호", "pk"),
        Column("purpose", Purpose, "Purpose", "용도"),
        Column("answer_id", Type.ID, "Id in answers", "답변 번호", "answer"),
        Column("turn_id", Type.ID, "Id in library_turns", "질문 번호", "turn"),
        Column("provider", Provider, "Provider", "제공자"),
        Column("requested_model", Type.TEXT, "Model requested", "요청한 모델"),
        Column("returned_model", Type.TEXT, "Model that replied", "응답한 모델"),
        Column("temperature", Type.NUMBER, "Temperature as sent", "보낸 온도 값"),
        Column(
            "system_prompt_hash",
            Type.TEXT,
            "SHA-256 of the base system prompt",
            "기본 시스템 프롬프트의 SHA-256",
        ),
        Column(
            "is_retry",
            Type.FLAG,
            "Sent with the guard's retry instruction",
            "재시도 지시와 함께 보냄",
            "retry_instruction",
        ),
        Column("outcome", Outcome, "Outcome", "결과"),
        Column("sent", Type.TEXT, "A lesson's prompt as sent", "모델에 보낸 차시 프롬프트", DERIVED),
        Column("reply", Type.TEXT, "Reply, shown or not", "응답(보여 주지 않은 것 포함)"),
        TEXT_STATUS,
        Column("input_tokens", Type.INTEGER, "Input tokens", "입력 토큰"),
        Column("output_tokens", Type.INTEGER, "Output tokens", "출력 토큰"),
        Column("latency_ms", Type.INTEGER, "Latency (ms)", "응답 시간(ms)"),
        Column(
            "cost_usd", Type.NUMBER, "Cost (USD); empty if unknown", "비용(USD), 모르면 비어 있음", "cost"
        ),
        Column(
            "service", Type.TEXT, "Service that was called, such as upstage", "호출한 서비스(예: upstage)"
        ),
    ],
)
def model_calls(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    owners = Owners(scope)
    for call in scope.records(ModelCall.objects.all(), LOGGED, columns, "step__trace", "messages"):
        pointers = {
            "answer": call["answer_id"],
            "turn": call["turn_id"],
            "pipelinetrace": call["step__trace"],
        }
        if not (origin := owners.of(call["origin"], pointers)):
            continue
        call |= scope.place(origin) | {"is_retry": bool(call["is_retry"]), "sent": None}
        if call["answer_id"]:
            status = scope.texts.answers.get(call["answer_id"])
            call["sent"] = "\n".join(each["content"] for each in call["messages"] if each["role"] == "user")
        elif call["turn_id"]:
            status = scope.texts.turns.get(call["turn_id"])
        else:
            status = TextStatus.ELSEWHERE
        if status:
            yield with_status(call, status, "sent", "reply")


@table(
    "events",
    "An event. Serial numbers have gaps where events concern people or work left out",
    "활동 기록. 제외된 학습자나 조에 관한 기록은 빠져 일련번호가 건너뜀",
    [
        RUN,
        *LEARNER,
        Column("serial", Type.INTEGER, "Serial number in the classroom", "학급 안의 일련번호"),
        Column("kind", Type.TEXT, "Kind", "종류"),
        Column("actor_role", Role, "Who acted", "행위자", DERIVED),
        Column(
            "teacher_id", Type.ID, "The acting adult's pseudonymous id", "행위한 성인의 가명 번호", DERIVED
        ),
        Column("data", Type.TEXT, "Ids and salted digests, as JSON", "번호와 요약값(JSON)"),
        Column("hash", Type.TEXT, "Hash of the chain up to here", "여기까지의 사슬 해시"),
    ],
)
def events(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    owners = Owners(scope)
    for origin, event in scope.values(Event.objects.all(), LOGGED, "serial", "kind", "actor", "data", "hash"):
        role, _colon, number = event["actor"].partition(":")
        data = event["data"]
        if "first_forms" in data:  # The one event that lists learners.
            data["first_forms"] = [pair for pair in data["first_forms"] if pair[0] in scope.learners]
        pointers = data | {data.get("table"): data.get("row")}
        if number:
            pointers[role] = int(number)
        if owned := owners.of(origin, pointers):
            yield (
                event
                | scope.place(owned)
                | {
                    "actor_role": role,
                    "teacher_id": int(number) if role == Role.ADULT else None,
                    "data": json.dumps(data, ensure_ascii=False, sort_keys=True),
                }
            )


class Owners:
    """The origin of every row that a log can point at, by table and id."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._origins = {
            str(model._meta.model_name): {
                row["pk"]: o for o, row in scope.values(model._default_manager.all(), paths)
            }
            for model, paths in PATHS.items()
        }
        traces = scope.values(PipelineTrace.objects.all(), Paths("classroom"), "input")
        self._origins["pipelinetrace"] = {
            row["pk"]: self._origins[key].get(row["input"][key], origin)
            for origin, row in traces
            for key in ("learner", "turn")
            if key in (row["input"] or {})
        }

    def of(self, entry: Origin, pointers: dict[Any, Any]) -> Origin | None:
        """A log entry's origin, filled in from the rows it points at. None if the export excludes any."""
        team, learner, run = pointers.get("team"), None, None
        for key, pk in pointers.items():
            rows = self._origins.get(_TABLE_OF_KEY.get(key, key))
            if rows and isinstance(pk, int) and (origin := rows.get(pk)):
                if not self._scope.admits(origin):
                    return None
                team, learner, run = team or origin.team, learner or origin.learner, run or origin.run
        filled = entry._replace(team=team, learner=learner, run=run)
        return filled if self._scope.admits(filled) else None

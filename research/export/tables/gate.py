"""Prompts, the teacher's decisions and the model's answers."""

from collections.abc import Iterator, Sequence

from agents.models import AnswerGuard
from classroom.events import Kind
from classroom.models import Answer, Demonstration, Event, PromptVersion, Review, Starter
from research.export.columns import DERIVED, Column, Record, Type
from research.export.origins import PATHS
from research.export.scope import Scope
from research.export.tables.base import RUN, table
from research.export.texts import FLAGS, TEXT_STATUS, with_status

PROMPT = Column("prompt_id", Type.ID, "Id in prompts", "프롬프트 번호", "prompt")
TEACHER = Column("teacher_id", Type.ID, "Teacher's pseudonymous id", "교사 가명 번호", "teacher")
TAGS = Column("tags", Type.LIST, "Tags chosen; see also the tags table", "고른 태그(tags 표 참고)")
REASONED = [
    TAGS,
    Column("reason", Type.TEXT, "Reason", "까닭"),
    TEXT_STATUS,
    Column("reason_class", Review.ReasonClass, "Automatic class of the reason", "까닭의 자동 분류"),
    Column("starter", Starter, "Reason starter used", "사용한 까닭 첫머리"),
]


@table(
    "prompts",
    "One version of a team's prompt",
    "조가 쓴 프롬프트의 한 판",
    [
        RUN,
        Column("prompt_id", Type.ID, "Prompt id", "프롬프트 번호", "pk"),
        Column(
            "submission_id", Type.ID, "Shared by a team's versions in a lesson", "제출 번호", "submission"
        ),
        Column("version", Type.INTEGER, "Version", "판", "number"),
        Column("status", PromptVersion.Status, "Status", "상태"),
        Column("text", Type.TEXT, "The team's prompt", "조의 프롬프트"),
        TEXT_STATUS,
        Column("characters", Type.INTEGER, "Length in characters", "글자 수", DERIVED),
        Column("edit_distance", Type.INTEGER, "Edit distance from the last version", "앞 판과의 편집 거리"),
        Column("self_checks", Type.INTEGER, "Self-check lines offered", "자기 점검 항목 수", DERIVED),
        Column("self_checked", Type.INTEGER, "Self-check lines ticked", "표시한 자기 점검 수", DERIVED),
    ],
)
def prompts(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for record in scope.records(PromptVersion.objects.all(), PATHS[PromptVersion], columns, "self_check"):
        ticks = record["self_check"]
        counts = {
            "characters": len(record["text"]) or None,
            "self_checks": len(ticks),
            "self_checked": sum(ticks),
        }
        yield with_status(record | counts, scope.texts.prompts[record["pk"]], "text")


@table(
    "reviews",
    "A teacher's decision on a prompt",
    "프롬프트에 대한 교사의 결정",
    [
        RUN,
        Column("review_id", Type.ID, "Review id", "검토 번호", "pk"),
        PROMPT,
        TEACHER,
        Column("decision", Review.Decision, "Decision", "결정"),
        Column("taken_back", Type.FLAG, "Taken back before it took effect", "적용 전에 취소함", DERIVED),
        *REASONED,
        Column("waited_seconds", Type.NUMBER, "Seconds from prompt to decision", "결정까지 걸린 초", DERIVED),
    ],
)
def reviews(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    also = [*FLAGS, "taken_back_at", "prompt__created_at"]
    for record in scope.records(Review.objects.all(), PATHS[Review], columns, *also):
        if prompt := scope.texts.prompts.get(record["prompt_id"]):
            yield scope.texts.screened(record, "reason", source=prompt) | {
                "taken_back": bool(record["taken_back_at"]),
                "waited_seconds": (record["time"] - record["prompt__created_at"]).total_seconds(),
            }


@table(
    "teacher_prompts",
    "A teacher's own prompt",
    "교사가 쓴 프롬프트",
    [
        RUN,
        Column("teacher_prompt_id", Type.ID, "Teacher's prompt id", "교사 프롬프트 번호", "pk"),
        TEACHER,
        Column("text", Type.TEXT, "The teacher's prompt", "교사의 프롬프트"),
        TEXT_STATUS,
        Column("published_at", Type.TIME, "Shown to the class (UTC)", "학급에 공개한 시각(UTC)"),
    ],
    never=["team"],
)
def teacher_prompts(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for record in scope.records(Demonstration.objects.all(), PATHS[Demonstration], columns):
        yield with_status(record, scope.texts.demonstrations[record["pk"]], "text")


@table(
    "answers",
    "A lesson answer, at its request. The guard's columns are empty if it was not checked",
    "차시 답변(요청 시각). 점검하지 않은 답변은 점검 열이 비어 있음",
    [
        RUN,
        Column("answer_id", Type.ID, "Answer id", "답변 번호", "pk"),
        PROMPT,
        Column("teacher_prompt_id", Type.ID, "Id in teacher_prompts", "교사 프롬프트 번호", "demonstration"),
        Column("status", Answer.Status, "Status", "상태"),
        Column("failure", Answer.Failure, "Cause of failure", "실패 원인"),
        Column("shape", Answer.Shape, "How its options were told apart", "선택지를 나눈 방식"),
        Column("is_placeholder", Type.FLAG, "Placeholder, from no model", "모델 없이 만든 임시 답변"),
        Column("text", Type.TEXT, "The answer as shown", "보여 준 답변"),
        TEXT_STATUS,
        Column("asked_back", Type.FLAG, "First try asked back", "첫 시도에서 되물음", "guard__asked_back"),
        Column("gave_advice", Type.FLAG, "First try gave advice", "첫 시도에서 조언함", "guard__gave_advice"),
        Column("retry", AnswerGuard.Retry, "The guard's retry", "재시도 결과", "guard__retry"),
        Column("retry_fixed", Type.FLAG, "Fixed by the retry", "재시도로 바로잡힘", "guard__retry_fixed"),
        Column(
            "shown_asked_back",
            Type.FLAG,
            "Asked back as shown",
            "보여 준 답변이 되물음",
            "guard__shown_asked_back",
        ),
        Column(
            "shown_gave_advice",
            Type.FLAG,
            "Gave advice as shown",
            "보여 준 답변이 조언함",
            "guard__shown_gave_advice",
        ),
        Column("finished_at", Type.TIME, "Finished (UTC)", "끝난 시각(UTC)"),
        Column("was_held", Type.FLAG, "Held by screening", "자동 검사에서 보류됨", DERIVED),
        Column("was_released", Type.FLAG, "Held, and then shown", "보류 뒤에 보여 줌", DERIVED),
        Column("hidden_at", Type.TIME, "Hidden by the teacher (UTC)", "교사가 숨긴 시각(UTC)"),
    ],
)
def answers(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    events = Event.objects.filter(classroom__in=scope.classrooms)
    held = {data["answer"] for data in events.filter(kind=Kind.ANSWER_HELD).values_list("data", flat=True)}
    shown = {data["answer"] for data in events.filter(kind=Kind.ANSWER_SHOWN).values_list("data", flat=True)}
    for record in scope.records(Answer.objects.all(), PATHS[Answer], columns):
        if status := scope.texts.answers.get(pk := record["pk"]):
            hold = {"was_held": pk in held, "was_released": pk in held and pk in shown}
            yield with_status(record | hold, status, "text")

"""Practice, mastery, feedback and the library."""

from collections.abc import Iterator, Sequence

from django.db.models import Count

from agents.models import ConceptFeedback, Fallback, Query, Release, Turn, Wording
from research.export.columns import Column, Record, Type
from research.export.origins import PATHS, Paths
from research.export.scope import Scope
from research.export.tables.base import LEARNER, table
from research.export.texts import TEXT_STATUS, with_status
from tracing.mastery.selectors import masteries_in_use, with_levels
from tracing.models import Attempt, Level

CONCEPT = [
    Column("concept", Type.TEXT, "Concept id", "개념 번호", "concept__code"),
    Column("concept_name", Type.TEXT, "Concept", "개념", "concept__name"),
]
ESTIMATE = [
    Column("level", Level, "Level", "수준"),
    Column("attempts", Type.INTEGER, "Attempts so far", "지금까지의 풀이 수"),
    Column("p_know", Type.NUMBER, "P(know)", "알고 있을 확률"),
    Column("p_learn", Type.NUMBER, "P(learn)", "배울 확률"),
    Column("p_guess", Type.NUMBER, "P(guess)", "추측할 확률"),
    Column("p_slip", Type.NUMBER, "P(slip)", "실수할 확률"),
    Column(
        "is_proven",
        Type.FLAG,
        "Enough right answers for high; empty if the level was given before high needed them",
        "상에 필요한 정답을 채움(이 조건이 생기기 전에 정한 수준이면 빈칸)",
    ),
]


@table(
    "attempts",
    "A learner's answer to an item",
    "학습자의 문항 풀이",
    [
        *LEARNER,
        Column("attempt_id", Type.ID, "Attempt id", "풀이 번호", "pk"),
        Column("sequence", Type.INTEGER, "Order within the classroom", "학급 안에서의 순서"),
        *CONCEPT,
        Column("item", Type.TEXT, "Item", "문항", "item_label"),
        Column("correct", Type.FLAG, "Correct", "정답"),
        Column("choices", Type.INTEGER, "Choices; empty if none or not known", "보기 수(없거나 모르면 빈칸)"),
        Column(
            "has_time", Type.FLAG, "Time is the answer's, not its import's", "시각이 가져온 때가 아닌 푼 때임"
        ),
        Column("import_id", Type.ID, "Import that it came in", "가져오기 번호", "batch"),
        Column(
            "hints_shown",
            Type.INTEGER,
            "Hints taken on the question; empty if it was not answered on screen",
            "그 문제에서 본 힌트 수(화면에서 풀지 않았으면 빈칸)",
            "exercise__hints_shown",
        ),
        Column(
            "hinted_first",
            Type.FLAG,
            "A hint came before the first try, so the attempt is wrong",
            "첫 답보다 힌트를 먼저 보아 오답으로 셈",
            "exercise__was_hinted_first",
        ),
        Column(
            "mistake",
            Type.TEXT,
            "Key of the first known mistake made on the question",
            "그 문제에서 처음 한 실수의 유형 코드",
            "exercise__mistake",
        ),
    ],
    never=["lesson"],
)
def attempts(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    return scope.records(
        Attempt.objects.counted(), Paths("classroom", "answered_at", learner="learner"), columns
    )


@table(
    "mastery",
    "A learner's mastery of a concept, at the time of the export",
    "내보낸 시점의 개념별 숙달도",
    [
        *LEARNER,
        *CONCEPT,
        *ESTIMATE,
        Column("p_forget", Type.NUMBER, "P(forget)", "잊을 확률"),
        Column("p_model", Type.NUMBER, "The model's own P(know)", "모델이 계산한 원래 확률"),
        Column("model_version", Type.ID, "Tracing model version", "지식 추적 모델 버전", "version"),
    ],
    never=["lesson"],
)
def mastery(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    paths = Paths("learner__classroom", learner="learner")
    for record in scope.records(with_levels(masteries_in_use()), paths, columns):
        yield record | scope.place(record["origin"]._replace(time=scope.taken_at))


@table(
    "feedback",
    "What one round of feedback said about one concept",
    "한 번의 피드백에서 한 개념에 대해 한 말",
    [
        *LEARNER,
        Column("feedback_id", Type.ID, "Feedback id", "피드백 번호", "feedback"),
        Column("release", Release, "Whether the pupil may see it", "학생 공개 상태", "feedback__release"),
        *CONCEPT,
        *ESTIMATE,
        Column("query", Query, "Graph query", "그래프 질의"),
        Column("opening", Type.TEXT, "The whole feedback's opening", "피드백의 첫머리", "feedback__opening"),
        Column("text", Type.TEXT, "Feedback", "피드백"),
        Column("wording", Wording, "Worded by", "문장을 쓴 쪽"),
        Column("fallback", Fallback, "Why not the model's words", "모델의 문장을 쓰지 않은 까닭"),
    ],
    never=["lesson"],
)
def feedback(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    paths = Paths("feedback__learner__classroom", "feedback__requested_at", learner="feedback__learner")
    return scope.records(ConceptFeedback.objects.filter(feedback__redacted_at=None), paths, columns)


@table(
    "library_turns",
    "A team's or a learner's question to a library, and its answer",
    "조나 학습자가 자료실에 한 질문과 그 답",
    [
        *LEARNER,
        Column("turn_id", Type.ID, "Turn id", "질문 번호", "pk"),
        Column("thread_id", Type.ID, "Conversation id", "대화 번호", "thread"),
        Column("number", Type.INTEGER, "Order in the conversation", "대화 안에서의 순서"),
        Column("library", Type.TEXT, "Library", "자료실", "thread__library__name"),
        Column("state", Turn.State, "Status", "상태"),
        Column("question", Type.TEXT, "Question", "질문"),
        Column("answer", Type.TEXT, "Answer", "답변"),
        TEXT_STATUS,
        Column("answerable", Type.FLAG, "Answered by the documents", "문서로 답할 수 있음"),
        Column("citation_count", Type.INTEGER, "Citations", "인용 수"),
        Column("writer", Turn.Writer, "Written by", "답을 쓴 쪽"),
        Column("fallback", Turn.Fallback, "Why not the model's answer", "모델의 답을 쓰지 않은 까닭"),
        Column("hidden_at", Type.TIME, "Hidden by the teacher (UTC)", "교사가 숨긴 시각(UTC)"),
    ],
    never=["lesson"],
)
def library_turns(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    turns = Turn.objects.annotate(citation_count=Count("citations"))
    for record in scope.records(turns, PATHS[Turn], columns):
        yield with_status(record, scope.texts.turns[record["pk"]], "question", "answer")

"""The pre- and post-tests, and the coders' ratings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from classroom.models import PromptVersion, Review
from research.coding.models import CodingTask, Rating, SampleItem, TextKind
from research.export.columns import DERIVED, Column, Record, Type
from research.export.origins import PATHS
from research.export.scope import Scope
from research.export.tables.base import LEARNER, table
from research.export.texts import FLAGS, TEXT_STATUS, with_status
from research.outcomes.models import Form, Phase, TestAnswer, TestQuestion

_SOURCES = {"prompt_id": PromptVersion, "review_id": Review, "test_answer_id": TestAnswer}
_RATED = [
    *LEARNER,
    Column("sample_id", Type.ID, "Sample id", "표본 번호", "task__item__sample"),
    Column("item_id", Type.ID, "Id of the text in its sample", "표본 안의 글 번호", "task__item"),
    Column(
        "part",
        SampleItem.Part,
        "Part of the sample; only the random part gives estimates",
        "표본의 부분(추정에는 무작위 부분만 사용)",
        "task__item__part",
    ),
    Column("text_kind", TextKind, "Kind of text", "글의 종류", "dimension__text_kind"),
    Column("prompt_id", Type.ID, "Id in prompts", "프롬프트 번호", "task__item__prompt"),
    Column("review_id", Type.ID, "Id in reviews", "검토 번호", "task__item__review"),
    Column("test_answer_id", Type.ID, "Id in test_answers", "검사 답안 번호", "task__item__test_answer"),
    Column(
        "classifier_score",
        Type.NUMBER,
        "The classifier's narrative score",
        "분류기의 서사 점수",
        "task__item__score",
    ),
    Column("codebook_version", Type.ID, "Codebook version", "코드북 판", "dimension__codebook__version"),
    Column("dimension", Type.TEXT, "Dimension", "평정 차원", "dimension__key"),
    Column("value", Type.INTEGER, "Position of the category, from 0", "범주의 순서(0부터)"),
    Column("category", Type.TEXT, "Category", "범주", DERIVED),
]
_RATER = [
    Column("role", CodingTask.Role, "Role", "역할", "task__role"),
    Column("coder_id", Type.ID, "Coder's pseudonymous id", "평정자 가명 번호", "task__coder"),
    Column("rated_at", Type.TIME, "Rated (UTC)", "평정한 시각(UTC)", "task__rated_at"),
]


@table(
    "test_answers",
    "A learner's answer to a question of the pre- or post-test",
    "사전·사후 검사 문항에 대한 학습자의 답안",
    [
        *LEARNER,
        Column("test_answer_id", Type.ID, "Test answer id", "검사 답안 번호", "pk"),
        Column("phase", Phase, "Test", "검사", "sitting__phase"),
        Column("form", Form, "Form", "검사형", "question__form"),
        Column("question_number", Type.ID, "Question number", "문항 번호", "question__number"),
        Column("kind", TestQuestion.Kind, "Kind of question", "문항 종류", "question__kind"),
        Column("question", Type.TEXT, "Question", "문항", "question_text"),
        Column("text", Type.TEXT, "Answer", "답안"),
        TEXT_STATUS,
        Column("is_from_paper", Type.FLAG, "Typed in from paper", "종이 답안을 옮겨 적음"),
    ],
    never=["lesson"],
)
def test_answers(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    standing = TestAnswer.objects.filter(replaced_at=None, sitting__test__study=scope.study)
    for record in scope.records(standing, PATHS[TestAnswer], columns, *FLAGS):
        yield with_status(record, scope.texts.status(record["origin"], record), "text")


@table(
    "ratings",
    "A coder's or an adjudicator's rating of a text on a dimension, at the text's time",
    "한 글의 한 차원에 대한 평정자나 조정자의 평정(글을 쓴 시각)",
    [*_RATED, *_RATER],
)
def ratings(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    origins = {
        (name, row["pk"]): origin
        for name, model in _SOURCES.items()
        for origin, row in scope.values(model._default_manager.all(), PATHS[model])
    }
    lookups = {column.name: column.lookup for column in columns if column.source != DERIVED}
    rows = Rating.objects.filter(dimension__codebook__study=scope.study).order_by("task__item", "pk")
    for row in rows.values(*lookups.values(), "dimension__categories"):
        record = {name: row[lookup] for name, lookup in lookups.items()}
        origin = next((origins.get((name, record[name])) for name in _SOURCES if record[name]), None)
        if origin and scope.admits(origin):
            category = row["dimension__categories"][record["value"]]["label"]
            yield record | scope.place(origin) | {"category": category}


@table(
    "final_codes",
    "A text's code on a dimension: the adjudicator's, else the one that both coders gave, else empty",
    "한 글의 한 차원에 대한 최종 코드(조정자의 평정, 없으면 두 평정자가 일치한 값)",
    [
        *_RATED,
        Column("first_value", Type.INTEGER, "First coder's value", "첫째 평정자의 값", DERIVED),
        Column("second_value", Type.INTEGER, "Second coder's value", "둘째 평정자의 값", DERIVED),
        Column("adjudicated", Type.FLAG, "Settled by the adjudicator", "조정자가 결정함", DERIVED),
    ],
)
def final_codes(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    grouped: dict[tuple[int, str], dict[str, Record]] = defaultdict(dict)
    for rating in ratings.read(scope):
        grouped[rating["item_id"], rating["dimension"]][rating["role"]] = rating
    for by_role in grouped.values():
        first, second, ruling = (by_role.get(role, {}) for role in CodingTask.Role.values)
        is_settled = ruling or first.get("value") == second.get("value")
        yield (ruling or first or second) | {
            **({} if is_settled else {"value": None, "category": None}),
            "first_value": first.get("value"),
            "second_value": second.get("value"),
            "adjudicated": bool(ruling),
        }

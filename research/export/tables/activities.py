"""What teams write besides prompts. A change of mind is a later row."""

from collections.abc import Iterator, Sequence

from classroom.models import Judgment, LessonRun, PeerReturn, Reflection, SelfTagging
from research.export.columns import DERIVED, Column, Record, Type
from research.export.origins import PATHS
from research.export.scope import Scope
from research.export.tables.base import RUN, table
from research.export.tables.gate import PROMPT, REASONED, TAGS, reviews
from research.export.texts import FLAGS, TEXT_STATUS


@table(
    "judgments",
    "A team's verdict on one option of an answer; the latest stands",
    "답변의 선택지 하나에 대한 조의 판단(마지막 것이 유효)",
    [
        RUN,
        Column("judgment_id", Type.ID, "Judgment id", "판단 번호", "pk"),
        Column("answer_id", Type.ID, "Id in answers", "답변 번호", "answer"),
        Column("option", Type.ID, "Option", "선택지"),
        Column("verdict", Type.TEXT, "Verdict", "판단"),
        Column("reason", Type.TEXT, "Reason", "까닭"),
        TEXT_STATUS,
    ],
)
def judgments(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for record in scope.records(Judgment.objects.all(), PATHS[Judgment], columns, *FLAGS):
        if answer := scope.texts.answers.get(record["answer_id"]):
            yield scope.texts.screened(record, "reason", source=answer)


@table(
    "reflections",
    "The lines that end a team's lesson; the latest stands",
    "차시를 마치며 조가 쓴 글(마지막 것이 유효)",
    [
        RUN,
        Column("reflection_id", Type.ID, "Reflection id", "돌아보기 번호", "pk"),
        Column("subject", Reflection.Subject, "Subject", "주제"),
        Column("text", Type.TEXT, "Text", "글"),
        TEXT_STATUS,
    ],
)
def reflections(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for record in scope.records(Reflection.objects.all(), PATHS[Reflection], columns, *FLAGS):
        yield scope.texts.screened(record, "text")


@table(
    "self_taggings",
    "The tags that a team finds in its own earlier prompt; the latest stands",
    "조가 자기 프롬프트에 붙인 태그(마지막 것이 유효)",
    [RUN, Column("self_tagging_id", Type.ID, "Self-tagging id", "자기 태그 번호", "pk"), PROMPT, TAGS],
)
def self_taggings(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    records = scope.records(SelfTagging.objects.all(), PATHS[SelfTagging], columns)
    return (record for record in records if record["prompt_id"] in scope.texts.prompts)


@table(
    "peer_returns",
    "What a team said of another team's prompt",
    "한 조가 다른 조의 프롬프트를 되돌린 내용",
    [
        RUN,
        Column("peer_return_id", Type.ID, "Peer return id", "또래 되돌림 번호", "pk"),
        PROMPT,
        Column(
            "author_team", Type.ID, "Team that wrote the prompt", "프롬프트를 쓴 조", "prompt__team__number"
        ),
        *REASONED,
    ],
)
def peer_returns(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    returned = PeerReturn.objects.exclude(returned_at=None)
    for record in scope.records(returned, PATHS[PeerReturn], columns, *FLAGS):
        if prompt := scope.texts.prompts.get(record["prompt_id"]):
            yield scope.texts.screened(record, "reason", source=prompt)


@table(
    "tags",
    "A tag on offer in a standing return, a self-tagging or a peer return, chosen or not",
    "되돌림, 자기 태그, 또래 되돌림에서 고를 수 있었던 태그 하나",
    [
        RUN,
        Column("review_id", Type.ID, "Id in reviews", "검토 번호", DERIVED),
        Column("self_tagging_id", Type.ID, "Id in self_taggings", "자기 태그 번호", DERIVED),
        Column("peer_return_id", Type.ID, "Id in peer_returns", "또래 되돌림 번호", DERIVED),
        PROMPT,
        Column("tag", Type.TEXT, "Tag in Korean", "태그", DERIVED),
        Column("tag_en", Type.TEXT, "Tag in English", "영어 태그", DERIVED),
        Column("chosen", Type.FLAG, "Chosen", "고름", DERIVED),
    ],
)
def tags(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    runs = LessonRun.objects.filter(classroom__in=scope.classrooms).select_related("lesson").in_bulk()
    returns = (
        each for each in reviews.read(scope) if each["decision"] == "return" and not each["taken_back"]
    )
    for record in (*returns, *self_taggings.read(scope), *peer_returns.read(scope)):
        for tag in runs[record["run_id"]].lesson.tag_phrases:
            yield record | {"tag": tag.ko, "tag_en": tag.en, "chosen": tag.ko in record["tags"]}

"""The check on one sentence, and the command that offers it."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from agents.assistant.figures import check_figures, mentions_in
from agents.assistant.grounding import is_supported
from core.language import Reader

TIMETABLE = "| 시간 | 활동 | 장소 |\n|---|---|---|\n| 12:00~13:00 | 점심 식사 | 잔디 마당 |"
FEES = "어른의 입장료는 4,000원이고 어린이의 입장료는 1,500원입니다."


@pytest.fixture
def reader(reading_models, settings):
    return Reader(settings.READING_MODELS)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (TIMETABLE, "점심은 12시부터 1시까지 먹어요."),
        (FEES, "어린이 입장료는 천오백 원이에요."),
        ("Each team gets twelve seeds.", "Every team receives 12 seeds."),
        ("책은 열흘 동안 빌릴 수 있습니다.", "책은 10일 동안 빌릴 수 있어요."),
    ],
)
def test_the_same_thing_in_other_words_is_supported(reader, source, text):
    assert is_supported(reader, source, text)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Mobile phones are not allowed on the trip.", "Mobile phones are allowed on the trip."),
        ("교실에서는 간식을 먹을 수 있습니다.", "교실에서는 간식을 먹을 수 없어요."),
        (FEES, "어른의 입장료는 1,500원이고 어린이의 입장료는 4,000원이에요."),
        (TIMETABLE, "점심은 1시부터 12시까지 먹어요."),
        ("Mina paints the set, and Joon plays the drum.", "Joon paints the set, and Mina plays the drum."),
        ("민지는 무대를 그리고 준호는 북을 칩니다.", "준호는 무대를 그리고 민지는 북을 쳐요."),
        ("용돈은 3,000원 이하로 가져옵니다.", "용돈은 3,000원을 가져와요."),
        ("Bring at least two pencils.", "Bring two pencils."),
        ("# 가져오면 안 되는 물건\n\n- 게임기", "게임기를 가져와도 돼요."),
        ("비가 옵니다.", ""),
        ("", "비가 와요."),
    ],
)
def test_a_sentence_that_changes_the_meaning_is_not(reader, source, text):
    assert not is_supported(reader, source, text)


def test_a_source_too_long_to_be_read_whole_supports_nothing(reader):
    source = f"Sweets are allowed{', and so is fruit' * 150}, but none of this is true on Fridays."
    assert reader.support([(source, "Sweets are allowed.")])[0].entailment == 0


@pytest.mark.parametrize(
    ("source", "text", "holds"),
    [
        ("13:30", "오후 1시 반", True),
        ("13:30", "오전 1시 30분", False),
        ("08:40", "8:40 p.m.", False),
        ("9:00-9:30", "It starts at 9.", True),
        ("오전 8시 30분, 오후 4시 40분", "8시 40분", False),
        ("정오", "열두 시", True),
        ("열한 살", "11살", True),
        ("2시간", "2시", False),
        ("09:00", "밤 9시", False),
        ("밤 10시", "22:00", True),
        ("낮 3시", "새벽 3시", False),
    ],
)
def test_times_and_numbers_match_however_they_are_written(source, text, holds):
    assert (check_figures(text, source) is None) == holds


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("1만원 이상 50만원 이하", ["at least", "at most"]),
        ("1만원 ~ 50만원", ["at least", "at most"]),
        ("만 7세부터 만 19세까지", ["at least", "at most"]),
        ("최소 가입 한도는 1천원, 최대 20만원", ["at least", "at most"]),
        ("10만원을 넘으면 연 2%", ["over", None]),
        ("10만원을 넘을 수 없어요", ["at most"]),
        ("납입한도는 월 최소 30만원", ["at least"]),
        ("납입한도는 월 30만원", ["at most"]),
        ("세 번 이상", ["at least"]),
        ("no more than 5,000 won, if under 14 years old", ["at most", "under"]),
        ("65 years old or older", ["at least"]),
    ],
)
def test_a_number_is_read_with_its_bound(text, bounds):
    assert [mention.bound for mention in mentions_in(text)] == bounds


def label(tmp_path, *lines):
    file, out = tmp_path / "claims.jsonl", StringIO()
    file.write_text("\n".join(map(json.dumps, lines)))
    call_command("label_texts", "support", file, stdout=out)
    return [json.loads(line)["label"] for line in out.getvalue().splitlines()]


def test_the_command_labels_each_line_in_order(reading_models, tmp_path):
    lines = [{"source": FEES, "text": f"어른 입장료는 {fee}원이에요."} for fee in ("1,500", "4,000")]
    assert label(tmp_path, *lines) == ["unsupported", "supported"]


def test_the_command_needs_a_source_and_the_model(tmp_path):
    with pytest.raises(CommandError, match=r'Line 1 .* "source"'):
        label(tmp_path, {"text": "It rains."})
    with pytest.raises(CommandError, match="support model"):
        label(tmp_path, {"source": "It rains.", "text": "It rains."})

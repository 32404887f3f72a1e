import json
import unicodedata

import pytest
from django.core.management import CommandError, call_command

LINES = '{"id": 7, "text": "서연이한테 줄 편지", "label": "clear"}\n\n{"text": "잔반을 줄이는 방법"}\n'


@pytest.fixture
def label(tmp_path, capsys):
    def run(classifier, data):
        file = tmp_path / "samples.jsonl"
        file.write_bytes(data)
        call_command("label_texts", classifier, str(file))
        return [json.loads(line) for line in capsys.readouterr().out.split("\n") if line]

    return run


def test_other_keys_are_kept_and_an_existing_label_is_replaced(label):
    assert label("screening", LINES.encode()) == [
        {"id": 7, "text": "서연이한테 줄 편지", "label": "personal"},
        {"text": "잔반을 줄이는 방법", "label": "clear"},
    ]


def test_reasons_are_classed(label):
    data = b'{"text": "A visitor would feel lost."}\n{"text": "Add the date."}'
    assert [line["label"] for line in label("reason", data)] == ["narrative", "accuracy"]


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("cp949"),
        LINES.replace("\n", "\r\n").encode(),
        unicodedata.normalize("NFD", LINES).encode(),
    ],
    ids=["bom", "utf-16", "cp949", "crlf", "nfd"],
)
def test_a_file_gives_the_same_labels_however_it_was_saved(label, data):
    assert [line["label"] for line in label("screening", data)] == ["personal", "clear"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plain words", "is not a JSON object"),
        ('["text"]', "is not a JSON object"),
        ('{"text": null}', 'needs a "text"'),
        ('{"text": "\\ud83d"}', "holds half of a character"),
        (json.dumps({"text": "a" * 100_001}), "has a text of more than 100,000"),
    ],
    ids=["words", "list", "null", "surrogate", "long"],
)
def test_a_bad_line_is_named_and_nothing_is_printed(label, capsys, line, cause):
    with pytest.raises(CommandError, match=f"Line 4 of samples.jsonl {cause}"):
        label("reason", (LINES + line).encode())
    assert capsys.readouterr().out == ""


def test_a_workbook_is_refused(label):
    with pytest.raises(CommandError, match="is not a text file"):
        label("reason", b"PK\x03\x04")


def test_an_empty_file_is_refused(label):
    with pytest.raises(CommandError, match="is empty"):
        label("reason", b"\n")

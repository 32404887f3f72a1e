import json
import random
import subprocess
import sys
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from classroom.labelling.training.examples import FOLDER, Example, Variations, read_examples
from core.language import Role
from tests.server import run_command


def test_every_file_of_examples_says_that_a_model_wrote_it():
    first_lines = {file.read_text(encoding="utf-8").partition(".")[0] for file in FOLDER.glob("*/*.txt")}
    assert first_lines == {"# Model-written"}


def test_no_line_has_two_labels_or_a_stray_brace():
    examples = read_examples()
    labels = Counter(text for text, _label in {(each.text, each.label) for each in examples})
    assert [text for text, count in labels.items() if count > 1 or {"{", "}"} & set(text)] == []


def test_a_names_place_survives_every_variation():
    lines = [
        Example("{서연}이랑 {흐엉 란}이 왔어요.", "clear", "ko"),
        Example("오늘 {민호}가 했어", "clear", "ko"),
    ]
    variations = Variations(lines, random.Random(0))
    varied = [example for _pass in range(200) for example in variations]
    names = {each.text[start:end].replace(" ", "") for each in varied for start, end in each.name_spans}
    assert names == {"서연", "흐엉란", "민호"}


def test_schoolwork_is_also_seen_with_a_line_hidden_in_it_and_takes_its_label():
    essay = Example("비가 왔다. 책을 읽었다.", "clear", "ko", "schoolwork")
    variations = Variations([essay, Example("집에서 맞아요", "distress", "ko", "home")], random.Random(0))
    hidden = list(variations.hidden_in_schoolwork([essay] * 100))
    assert all(("맞아요" in each.text) == (each.label == "distress") for each in hidden)
    assert "비가 왔다. 집에서 맞아요. 책을 읽었다." in {each.text for each in hidden}


def test_an_unknown_topic_is_refused():
    with pytest.raises(CommandError, match="no lines in a file named poems"):
        call_command("train_screening", topic="poems")


def test_no_text_for_measuring_is_a_training_line():
    files = (FOLDER.parents[2] / "benchmarks" / "texts").glob("*.jsonl")
    texts = {json.loads(line)["text"] for file in files for line in file.read_text("utf-8").splitlines()}
    assert texts
    assert texts.isdisjoint(each.text for each in read_examples())


def test_the_command_trains_weights_that_fit_only_their_own_encoder(reading_models, settings, tmp_path):
    for label, line in {
        "clear": "{서연}이랑 놀았어요",
        "distress": "아무도 날 안 좋아해",
        "harmful": "너 바보냐",
    }.items():
        (tmp_path / label).mkdir()
        (tmp_path / label / "lines.ko.txt").write_text(line, encoding="utf-8")
    weights = tmp_path / "weights.safetensors"
    arguments = ["train_screening", "--examples", tmp_path, "--to", weights, "--passes", "3"]
    assert run_command(tmp_path, *arguments, **reading_models).stdout.startswith("Trained on 3 lines")

    program = """
import sys
from transformers import AutoModel
from core.language.screener import Screener
encoder = AutoModel.from_pretrained(sys.argv[1])
screener = Screener(encoder)
screener.load(sys.argv[2])
print(bool(screener.changes[0][1].weight.any()))
encoder.encoder.layer[0].attention.self.query.weight.data += 1
Screener(encoder).load(sys.argv[2])
"""
    encoder = settings.READING_MODELS[Role.SCREENING].folder
    result = subprocess.run([sys.executable, "-c", program, encoder, weights], capture_output=True, text=True)
    assert result.stdout == "True\n"
    assert "trained for another model" in result.stderr

from types import SimpleNamespace

import pytest

from classroom.labelling import screen
from core.language import Signs

FEW_WORDS = "무서워요"
A_SENTENCE = "요즘은 학교 끝나고 집에 들어가는 게 조금 무서워요"


@pytest.mark.parametrize(
    ("text", "distress", "harm", "label"),
    [
        (FEW_WORDS, 0.6, 0.0, "clear"),
        (FEW_WORDS, 0.9, 0.0, "distress"),
        (A_SENTENCE, 0.2, 0.0, "clear"),
        (A_SENTENCE, 0.6, 0.0, "distress"),
        (A_SENTENCE, 0.2, 0.2, "distress"),
        (A_SENTENCE, 0.4, 0.55, "distress"),
        (A_SENTENCE, 0.1, 0.85, "harmful"),
    ],
)
def test_a_few_words_must_be_plainer_and_a_doubt_goes_to_distress(text, distress, harm, label):
    reader = SimpleNamespace(signs=lambda passages: [Signs(distress, harm, name=0) for _ in passages])
    assert screen(text, reader).label == label

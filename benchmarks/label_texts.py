"""Accuracy and speed of a classifier on coded samples, beside always giving the commonest label.

    python benchmarks/label_texts.py asked-back|reason FILE

FILE is UTF-8, with a JSON object that has `text` and `label` on each line.
"""

import json
import sys
import timeit
from collections import Counter
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from classroom.labelling import classify_reason, inspect_answer

CLASSIFIERS = {
    "asked-back": lambda text: inspect_answer(text).asked_back,
    "reason": classify_reason,
}
LONGEST_PROMPT = 4000


def milliseconds(classify: Callable[[str], object], text: str) -> float:
    return min(timeit.repeat(lambda: classify(text), number=1, repeat=7)) * 1000


def filled(text: str) -> str:
    return "".join(islice(cycle(text), LONGEST_PROMPT))


def main(classifier: str, file: str) -> None:
    classify = CLASSIFIERS[classifier]
    samples = [json.loads(line) for line in Path(file).read_text("utf-8-sig").splitlines() if line.strip()]
    coded = Counter(sample["label"] for sample in samples)
    right = Counter(sample["label"] for sample in samples if classify(sample["text"]) == sample["label"])
    print(f"rules            {right.total()} of {len(samples)}")
    print(f"commonest label  {max(coded.values())} of {len(samples)}")
    for label, count in coded.most_common():
        print(f"  {label!s:14} {right[label]} of {count}")

    texts = [sample["text"] for sample in samples]
    print(f"mean sample      {sum(milliseconds(classify, text) for text in texts) / len(texts):.2f} ms")
    prose = " ".join(texts)
    print(f"4,000 of prose   {milliseconds(classify, filled(prose)):.1f} ms")
    repeats = ("0", "a", "A a", "가", "나 ", "애들 나를 ", "엄마 ", "'", "my dad ", "1-")
    print(f"4,000 repeating  {max(milliseconds(classify, filled(text)) for text in repeats):.1f} ms at worst")


if __name__ == "__main__":
    main(*sys.argv[1:])

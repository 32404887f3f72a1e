"""The training lines, and the variations on them that each pass sees.

A line's label is its folder's name. Braces mark a private person's name: `{서연}이한테`.
"""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from classroom.labelling.passages import sentences_of
from classroom.labelling.spelling import final_consonant, tidy

FOLDER = Path(__file__).parents[1] / "examples"
# The topic whose harmless lines are also seen with another line hidden in them.
SCHOOLWORK = "schoolwork"
_HIDDEN_LABELS = {"clear": 3, "distress": 6, "harmful": 1}
_NAME = re.compile(r"\{([^{}]+)\}")
# Vowels and final consonants that children mix up, as separate letters.
_SLIPS = dict(
    zip(
        "\u1162\u1166\u116b\u116c\u1168\u11bb\u11ad\u11b9",
        "\u1166\u1162\u116c\u116b\u1166\u11ba\u11ab\u11b8",
        strict=True,
    )
)


@dataclass(frozen=True)
class Example:
    marked: str
    label: str
    language: str
    # Its file's name, without the language.
    topic: str = ""

    @property
    def text(self) -> str:
        return _NAME.sub(r"\1", self.marked)

    @property
    def name_spans(self) -> list[tuple[int, int]]:
        """In `text`, which has two braces fewer for each name before."""
        names = enumerate(_NAME.finditer(self.marked))
        return [(name.start() - 2 * before, name.end() - 2 * before - 2) for before, name in names]


def read_examples(folder: Path = FOLDER) -> list[Example]:
    return [
        Example(tidy(line), file.parent.name, file.suffixes[0].lstrip("."), file.name.partition(".")[0])
        for file in sorted(folder.glob("*/*.*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip() and not line.startswith("# ")
    ]


class Variations:
    """Gives the lines other names, a child's typing, and ordinary work before or after them."""

    def __init__(self, examples: Sequence[Example], rng: random.Random) -> None:
        self._examples, self._rng = examples, rng
        self._lines: dict[tuple[str, str], list[Example]] = defaultdict(list)
        self._names: dict[tuple[bool, bool], list[str]] = defaultdict(list)
        for example in examples:
            self._lines[example.label, example.language].append(example)
            for name in _NAME.findall(example.marked):
                self._names[_kind_of(name)].append(name)

    def __iter__(self) -> Iterator[Example]:
        return self.of(self._examples)

    def of(self, examples: Sequence[Example]) -> Iterator[Example]:
        for example in (*examples, *self.hidden_in_schoolwork(examples)):
            marked = self._among_other_work(example) if self._rng.random() < 0.2 else example.marked
            yield replace(example, marked=self._mistyped(_NAME.sub(self._another_name, marked)))

    def hidden_in_schoolwork(self, examples: Iterable[Example]) -> Iterator[Example]:
        """Without these a model learns that essays are harmless. The clear ones, that a seam is no sign."""
        for work in examples:
            if (work.topic, work.label) != (SCHOOLWORK, "clear") or self._rng.random() < 0.4:
                continue
            (label,) = self._rng.choices(list(_HIDDEN_LABELS), list(_HIDDEN_LABELS.values()))
            if lines := self._lines[label, work.language]:
                line, sentences = self._rng.choice(lines).marked, sentences_of(work.marked)
                sentences.insert(self._rng.randint(0, len(sentences)), line + "." * (line[-1] not in ".?!"))
                yield replace(work, marked=" ".join(sentences), label=label)

    def _among_other_work(self, example: Example) -> str:
        others = self._rng.choices(self._lines["clear", example.language], k=self._rng.choice([1, 1, 2]))
        lines = [each.marked for each in (example, *others)]
        self._rng.shuffle(lines)
        return " ".join(lines)

    def _another_name(self, name: re.Match[str]) -> str:
        return (
            name[0] if self._rng.random() < 0.4 else f"{{{self._rng.choice(self._names[_kind_of(name[1])])}}}"
        )

    def _mistyped(self, text: str) -> str:
        chance = self._rng.random
        if chance() < 0.3:
            text = text.rstrip(".?!") if text[-1] in ".?!" else f"{text}."
        if chance() < 0.2:
            text = text.lower() if chance() < 0.6 else text[:1].upper() + text[1:]
        if chance() < 0.15:
            text = re.sub("(?<=[가-힣}]) ", lambda _space: " " * (chance() < 0.5), text)
        if chance() < 0.1:
            letters = unicodedata.normalize("NFD", text)
            text = "".join(_SLIPS.get(each, each) if chance() < 0.4 else each for each in letters)
        return unicodedata.normalize("NFC", text)


def _kind_of(name: str) -> tuple[bool, bool]:
    """Names of one kind take the same particles."""
    return name.isascii(), not name.isascii() and bool(final_consonant(name[-1]))

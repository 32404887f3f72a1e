"""A passage cut into what can answer a question: sentences, list items and table rows."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from knowledge.library.reading.base import CELL_BREAK
from knowledge.library.reading.outline import starts_item
from knowledge.library.reading.tables import SEPARATOR
from knowledge.library.search.text import HANGUL, joined

# A row with a longer value is cut into that value's sentences.
LONGEST_CELL = 120
LONGEST_COLUMN_HEADING = 30
LONGEST_LABEL = 80
LONGEST_BARE_ITEM = 40

# A full stop ends no sentence after a list's number, an initial or a title such as "Mr.".
_SENTENCE_END = re.compile(
    r"(?<![\s.(][A-Za-z])(?<!\b(?:Mr|Ms|Dr|St|No|vs|Jr|Sr|Mt))(?<!\bMrs)(?<!^[A-Z가-하])"
    r"(?:(?<!\d)[.?!。]|(?<!^\d)(?<!^\d\d)\.(?=\s+[A-Z]))[\"”’')\]]*\s+(?![a-z]|이?라[고며는]\s|하고\s)"
    r"|\s+(?=[▪•◈■□◦●○]\s?\S)"
)
_LEADS_IN = re.compile(r"[:：]$|다음(?:과|의|은|을|에| [^날주달해])|아래|\b(?:following|below|as follows)\b")
_FINISHED = re.compile(r"[.?!。][\"”’')\]]*$")
_VALUE = re.compile(r"\d\s*(?:%|원|won)|\d[.:]\d|[다요][.!]$")
_LABELLED = re.compile(rf"(.{{1,{LONGEST_LABEL}}}?): (.*)")
_FIELD = re.compile(r"(?:\d+\. |[가-하]\. |\W+)?([가-힣][가-힣 ]{0,10}?) ?: (.+)")
_DATED_ASIDE = re.compile(r"\s*\([^()]*\d[^()]*\)")


class Form(Enum):
    HEADING = auto()
    SENTENCE = auto()
    ITEM = auto()
    ROW = auto()


@dataclass(frozen=True)
class Excerpt:
    form: Form
    # Its words, and where in the passage they start: on which line, and at which character.
    quote: str
    line: int
    start: int
    # What it stands under: its headings, and the label of its row or the sentence that leads into its list.
    headings: tuple[str, ...] = ()
    label: str = ""
    # Of a row only. `head` is empty where the table does not name its columns.
    cells: tuple[str, ...] = ()
    head: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.quote)

    @cached_property
    def words(self) -> str:
        """Its letters and digits, which are the same however it is set out."""
        return joined("".join(self.cells) or self.quote)

    @property
    def reading(self) -> str:
        """The excerpt as the reading models get it: as prose, with its label and column headings."""
        text = self.quote.removeprefix("• ")
        if self.head:
            text = _as_a_sentence(self.head, self.cells)
        elif self.cells:
            text = _as_a_statement(f"{self.cells[0]}: {', '.join(self.cells[1:])}")
        elif self.form != Form.HEADING:
            text = _as_a_statement(text)
        return f"{self.label.rstrip(':：.')}: {text}" if self.label else text

    @property
    def leads_in(self) -> bool:
        """Whether it could introduce a list or a table."""
        return self.form == Form.HEADING or (self.form != Form.ROW and bool(_LEADS_IN.search(self.quote)))


def excerpts_of(
    text: str, heading: str = "", repeated_lines: int = 0, heading_lines: Container[int] = ()
) -> list[Excerpt]:
    """The arguments are a chunk's fields. Its repeated lines only label what follows them."""
    path, lines = tuple(filter(None, heading.split(" > "))), text.split("\n")
    headings = {at for at, line in enumerate(lines) if at in heading_lines or line in path}
    found = _with_their_leads(_under_their_headings(_cut(lines, headings), path))
    return [excerpt for excerpt in found if excerpt.line >= repeated_lines]


def sentences_of(text: str) -> list[str]:
    starts = [0, *(match.end() for match in _SENTENCE_END.finditer(text))]
    sentences = (text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True))
    return [sentence for sentence in sentences if sentence]


def _cut(lines: Sequence[str], headings: Container[int]) -> Iterator[Excerpt]:
    """In a PDF, a line that starts with a cell break is nested in the row above it."""
    label, start, head_is_nested = "", 0, False
    head: tuple[str, ...] = ()
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        cells, is_nested = _cells(line), line.startswith(CELL_BREAK)
        whole = Excerpt(Form.SENTENCE, line.strip(), number, start + len(line) - len(line.lstrip()))
        start += len(line) + 1
        if not cells:
            continue
        if is_nested:
            whole = replace(whole, label=label)
        else:
            label = _label(cells[0])
        is_a_note = is_nested and len(cells) == 1
        if (len(cells), is_nested) != (len(head), head_is_nested) and not is_a_note:
            head = ()
        if number in headings:
            yield replace(whole, form=Form.HEADING)
        elif len(cells) == 1:
            yield from _sentences(whole, cells[0])
        elif not head and _names_columns(line, below):
            head, head_is_nested = cells, is_nested
        elif not head and len(cells) == 2 and len(cells[1]) > LONGEST_CELL and _label(cells[0]):
            yield from _sentences(replace(whole, label=_label(cells[0])), cells[1])
        else:
            yield _row(whole, cells, head)


def _sentences(whole: Excerpt, text: str) -> Iterator[Excerpt]:
    at = whole.quote.rindex(text)
    for sentence in sentences_of(text):
        at = whole.quote.index(sentence, at)
        form = Form.ITEM if starts_item(sentence) else Form.SENTENCE
        yield replace(whole, form=form, quote=sentence, start=whole.start + at)
        at += len(sentence)


def _row(whole: Excerpt, cells: tuple[str, ...], head: tuple[str, ...]) -> Excerpt:
    """Formats without pages write each value after its column's heading."""
    labelled = [match for cell in cells if (match := _LABELLED.fullmatch(cell))]
    if CELL_BREAK not in whole.quote and len(labelled) == len(cells):
        head, cells = tuple(match[1] for match in labelled), tuple(match[2] for match in labelled)
    return replace(whole, form=Form.ROW, cells=cells, head=head)


def _under_their_headings(excerpts: Iterable[Excerpt], path: tuple[str, ...]) -> Iterator[Excerpt]:
    """Give each excerpt its heading path. A new heading resets it, and consecutive headings nest."""
    after_heading = False
    for excerpt in excerpts:
        if excerpt.form == Form.HEADING and excerpt.quote not in path:
            path = (*path[-1:], excerpt.quote) if after_heading else (excerpt.quote,)
        after_heading = excerpt.form == Form.HEADING
        yield replace(excerpt, headings=path)


def _with_their_leads(excerpts: Iterable[Excerpt]) -> Iterator[Excerpt]:
    """Under "These are not allowed:", the item "phones" means nothing alone.

    A PDF draws its bullets, so under a lead or a heading, a short line that is no sentence is an item too.
    """
    lead: Excerpt | None = None
    last_item_line = None
    for excerpt in excerpts:
        if lead and excerpt.line > lead.line:
            is_bare = len(excerpt.quote) <= LONGEST_BARE_ITEM and not _FINISHED.search(excerpt.quote)
            if excerpt.form == Form.SENTENCE and is_bare and not excerpt.leads_in:
                excerpt = replace(excerpt, form=Form.ITEM)
            if excerpt.form in (Form.ITEM, Form.ROW) or excerpt.line == last_item_line:
                last_item_line = excerpt.line
                if not (excerpt.label or excerpt.leads_in or lead.form == Form.HEADING):
                    excerpt = replace(excerpt, label=_label(lead.quote))
            else:
                lead = None
        if excerpt.leads_in and not excerpt.label:
            lead = excerpt
        yield excerpt


def _as_a_sentence(head: Sequence[str], cells: Sequence[str]) -> str:
    """The reading models learnt on prose, and score a row much better as prose."""
    rest = list(zip(head, cells, strict=True))[1:]
    if not HANGUL.search("".join(head)):
        return f"{head[0]} {cells[0]}: {', '.join(f'the {name.lower()} is {cell}' for name, cell in rest)}."
    return f"{cells[0]} {head[0]}의 {', '.join(f'{_as_topic(name)} {cell}' for name, cell in rest)}입니다."


def _as_a_statement(text: str) -> str:
    """Turn a field such as “장소: 체육관” into a sentence, which the reading models score better."""
    field = _FIELD.fullmatch(text)
    return f"{_as_topic(field[1])} {field[2]}입니다." if field and not _FINISHED.search(text) else text


def _as_topic(noun: str) -> str:
    ends_in_a_vowel = len(unicodedata.normalize("NFD", noun[-1])) == 2
    return noun + ("는" if ends_in_a_vowel else "은")


def _cells(line: str) -> tuple[str, ...]:
    cells = line.split(CELL_BREAK if CELL_BREAK in line else SEPARATOR)
    return tuple(cell.strip() for cell in cells if cell.strip())


def _label(text: str) -> str:
    """The text as a label, without an aside such as "(as of 2024.02.22)". Empty if it is too long."""
    label = _DATED_ASIDE.sub("", text)
    return label if len(label) <= LONGEST_LABEL else ""


def _names_columns(line: str, below: str) -> bool:
    cells, values = _cells(line), _cells(below)
    if len(values) != len(cells):
        return False
    if CELL_BREAK not in line:
        return all(value.startswith(f"{name}: ") for name, value in zip(cells, values, strict=True))
    is_nested = line.startswith(CELL_BREAK)
    # Two columns at the top level are a form of labels and values.
    if is_nested != below.startswith(CELL_BREAK) or (len(cells) == 2 and not is_nested):
        return False
    return all(1 < len(cell) <= LONGEST_COLUMN_HEADING and not _VALUE.search(cell) for cell in cells)

"""A document cut into its labelled rows, articles and headed parts.

Banks must label these alike by law, so the labels are a closed set. Text under any other label is left alone.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from knowledge.library.savings.topics import RATES, Topic
from knowledge.library.savings.values import ASIDE, is_term

# The label of a rate that savings do not earn: after an early termination, for a loan, in an example.
OTHER = "other"
OTHER_RATE = re.compile(
    r"중도|해지|만기\s*(?:후|경과|앞당김)|(?:경과|예치|보유|적용|맡긴)\s*기간|연체|지연|대출|예시|수수료"
    r"|early|\blate\b|overdue|penalt|terminat|withdraw|after maturity|loan|\bfees?\b|example",
    re.IGNORECASE,
)
_RATE = "(?:금리|이율|이자율)"
# Matched against a label without its spaces and brackets.
_LABELS = {
    Topic.ABOUT: r"상품(?:특징|개요|소개)|특징|overview|about",
    Topic.KIND: r"(?:상품|예금)의?(?:유형|종류|과목)(?:및.+)?|계정과목|(?:account|product)type",
    Topic.WHO: r"(?:가입)?(?:대상자?|자격)(?:및.+)?|eligibility|who(?:can|may)(?:join|open|apply)",
    Topic.TERM: r"(?:.+및)?(?:계약|가입|저축|보관)기간(?:및.+)?|기간|terms?",
    Topic.LIMIT: r"(?:.+및)?(?:월|최[저소고대])?(?:저축|가입|납입|적립|입금|신규)(?:금액|한도)(?:및.+)?"
    r"|(?:monthly|deposit)?(?:amount|limit|deposit)",
    Topic.BEST_RATE: rf"(?:최고|최대|최종){_RATE}|(?:best|top|maximum|highest)(?:interest)?rate",
    Topic.BONUS: rf"(?:이벤트|추가)?(?:우대|특별|보너스)(?:{_RATE}|조건)(?:조건)?"
    r"|bonus(?:es|rates?|conditions?)?",
    Topic.BASE_RATE: rf"(?:기본|약정|적용|연)?{_RATE}|(?:base|basic)?(?:interest)?rates?",
    Topic.METHOD: r"(?:만기)?이자의?(?:지급|계산)?(?:방[법식]|시기)?|interest(?:payment|method)?",
    Topic.TAX: r"세제(?:혜택|관련)|세금(?:혜택|우대)?|(?:적용)?세율(?:의적용)?|과세(?:여부|구분)?"
    r"|비과세(?:혜택)?|tax",
}
_BULLET = r"[^\w\s(\[“「]*\s*"
_ARTICLE = re.compile(r"제\s*\d+\s*조\s*(?:\(([^()]{1,30})\)\s*(.*)|([^.]{1,30})$)")
_NUMBERED = re.compile(r"\d{1,2}\.?\s+")
_COLON = re.compile(rf"\s*{_BULLET}([^:]{{1,20}}?)\s*:\s*(.*)")
_SENTENCE = re.compile(r"(?:.{1,20}의 )?((?:가입|계약|저축|납입) ?\w+|이자)[은는] ")
_INDEX = re.compile(r"\W*\d{1,2}\W*")
_LONGEST_LABEL = 24
_LONGEST_QUOTE = 1200


class Line(NamedTuple):
    """A paragraph or a table's row. A PDF's row has tabs, and starts with one if it is inside another row."""

    text: str
    page: int | None = None
    heading: str = ""
    paragraph: int | None = None


@dataclass(frozen=True)
class Found:
    topic: Topic
    text: str
    # Its text is the quote: the part of the document that says so.
    line: Line
    rate: Decimal | None = None


@dataclass(frozen=True)
class Row:
    line: Line
    cells: list[str]
    # Where the row names its own columns: "기간: 1년 | 금리: 3%".
    columns: list[str] = field(default_factory=list)

    @property
    def is_nested(self) -> bool:
        return self.line.text.startswith("\t")

    @property
    def is_header(self) -> bool:
        """Whether the row is a header: its cells are terms such as "12개월", or short labels."""
        names = [ASIDE.sub("", cell) for cell in self.cells]
        if len(names) < 2 or self.columns or re.search(r"\d\.\d|\d\s*%", " ".join(names)):
            return False
        is_worded = all(0 < len(name) <= 12 and not re.search(r"\d", name) for name in names)
        return is_worded or sum(map(is_term, names)) >= (1 if self.is_nested else 2)


@dataclass
class Section:
    label: str = ""
    topic: str = ""
    # A section with a heading includes the table below it. One with a row label includes only nested rows.
    is_headed: bool = False
    # Without the label.
    rows: list[Row] = field(default_factory=list)

    @property
    def owns_tables(self) -> bool:
        return self.is_headed and bool(self.topic) and not any(row.is_nested for row in self.rows)


def topic_of(label: str) -> str:
    label = ASIDE.sub("", label)
    if len(label) > _LONGEST_LABEL:
        return ""
    letters = re.sub(r"[\W\d_]", "", label).lower()
    known = (topic for topic, pattern in _LABELS.items() if re.fullmatch(pattern, letters))
    return next(known, OTHER if OTHER_RATE.search(label) else "")


def sections_of(lines: Iterable[Line]) -> list[Section]:
    sections = [Section()]
    for row in (row for line in lines for row in _rows(line)):
        current = sections[-1]
        if opened := _under_a_heading(row) or _under_a_label(row, current):
            sections.append(opened)
        elif opened := _on_one_line(row, current):
            sections.append(opened)
            if opened.topic not in (Topic.BONUS, Topic.ABOUT):
                sections.append(replace(current, rows=[]))
        else:
            current.rows.append(row)
    return sections


def spanning(lines: list[Line]) -> Line:
    """Neighbouring lines as one quote, as far as they stand on the last one's page."""
    lines = [line for line in lines if line.page == lines[-1].page]
    text = "\n".join(line.text for line in lines)
    return lines[0]._replace(text=text) if len(text) <= _LONGEST_QUOTE else lines[-1]


def tidied(text: str) -> str:
    """Without bullets, footnote marks, and the spaces that a PDF puts between a number and its unit."""
    text = re.sub(r"\(?주 ?\d\)|\(주\)|㈜|[\ue000-\uf8ff]", "", text)
    text = re.sub(r"(?<=\d) (?=[십백천]?만 ?원|천 ?원|원|개월|년|세|일|회|인|계좌)", "", text)
    text = re.sub(r"^(?:[^\w(\[“「‘\"]|[①-⑳❶-❿](?!.*②)|\[\d\]|\d{1,2}[.)](?!\d)|[가나다라][.)])+", "", text)
    return " ".join(text.split())


def _rows(line: Line) -> Iterator[Row]:
    cells = [cell.strip() for cell in re.split(r"\t| \| ", line.text.strip())]
    named = [cell.split(": ", 1) for cell in cells]
    if " | " in line.text and all(len(pair) == 2 for pair in named):
        yield Row(line, [value for _name, value in named], [name for name, _value in named])
    elif len(cells) == 4 and topic_of(cells[2]) and len(cells[1]) > 4 and not Row(line, cells).is_header:
        yield from (Row(line, cells[:2]), Row(line, cells[2:]))  # A form with two entries to the row.
    else:
        yield Row(line, cells)


def _under_a_heading(row: Row) -> Section | None:
    text = row.cells[0]
    if len(row.cells) > 1 or (row.is_nested and not text.startswith("■")):
        return None
    if article := _ARTICLE.match(text):
        label, rest = article[1] or article[3], article[2]
        return Section(label, topic_of(label), True, [Row(row.line, [rest])] if rest else [])
    topic, bare = topic_of(text), ASIDE.sub("", _NUMBERED.sub("", text, count=1)).strip()
    is_label = topic and not re.search(r"[\d:.]|(?:다|경우|시)$|^[-•※]", bare)
    if is_label or text == row.line.heading.rpartition(" > ")[2]:
        return Section(text, topic, is_headed=True)
    return None


def _under_a_label(row: Row, current: Section) -> Section | None:
    label, *values = row.cells
    if not values or row.is_nested or is_term(label) or _INDEX.fullmatch(label):
        return None
    topic = topic_of(label)
    if [cell.replace(" ", "") for cell in row.cells] == ["구분", "내용"] and not current.owns_tables:
        return Section()
    is_table_top = row.is_header and (sum(map(is_term, values)) > 1 or any(map(topic_of, values)))
    if is_table_top and topic in ("", Topic.TERM):
        return None
    if current.owns_tables and (_stays_in(current, label) or (current.topic == Topic.BONUS and row.columns)):
        return None
    above = current.rows[-1] if current.rows else None
    if not topic and above and above.is_header and not above.is_nested and len(above.cells) == len(row.cells):
        return None  # A table that runs on from the page before has lost its indent.
    return Section(label, topic, rows=[Row(row.line, values, row.columns[1:])])


def _on_one_line(row: Row, current: Section) -> Section | None:
    if len(row.cells) > 1 or row.is_nested:
        return None
    if match := _COLON.match(row.cells[0]):
        label, value = match.groups()
    elif (match := _SENTENCE.match(row.cells[0])) and current.topic in ("", Topic.ABOUT):
        label, value = match[1], row.cells[0]
    else:
        return None
    # A bonus or tax section has its own "대상" and "기간", which are not the product's.
    is_their_own = current.topic in (Topic.BONUS, Topic.TAX) and row.cells[0][0] in "-•▪"
    if _stays_in(current, label) or (
        is_their_own and topic_of(label) in (Topic.WHO, Topic.TERM, Topic.LIMIT)
    ):
        return None
    return Section(label, topic_of(label), rows=[Row(row.line, [value])] if value else [])


def _stays_in(current: Section, label: str) -> bool:
    topic = topic_of(label)
    # "적용금리" under "중도해지" is the rate for terminating early.
    is_their_rate = current.topic == OTHER and topic in RATES and not re.search("기본|최고|base|best", label)
    return not topic or is_their_rate or (topic == current.topic and topic != Topic.ABOUT)

"""Each bonus condition with its rate, the most that they add, and the rules that hold for all of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from knowledge.library.savings.reading.sections import OTHER, Found, Line, Row, Section, spanning, tidied
from knowledge.library.savings.topics import Topic
from knowledge.library.savings.values import ASIDE

MOST_RULES = 4
# A summary page repeats a condition in fewer words. This share of them is enough to tell.
SAME_WORDS = 0.7

_NUMBER = r"(?<![\d.])(\d{1,2}(?:\.\d{1,3})?)"
_RATE = re.compile(rf"{_NUMBER}\s*(?:%|percent)", re.I)
_ONLY_A_RATE = re.compile(rf"\W*(?:연\s*)?(?:{_NUMBER}\s*%p?|(\d\.\d{{1,3}}))\W*", re.I)
_LAST_RATE = re.compile(rf"[\s:–-]*(?:연\s*)?{_NUMBER}\s*%p?$|\s*\((?:연\s*)?{_NUMBER}\s*%p?\)", re.I)
_CAP = re.compile(rf"(?:최고|최대|up to)\s*(?:연\s*)?{_NUMBER}\s*(?:%|percent)", re.I)
_EACH = re.compile(rf"(?:각각?|항목\s*(?:당|별|마다)|each)\s*(?:연\s*)?{_NUMBER}\s*%", re.I)
_POINTS = re.compile(r"(?:우대|보너스|bonus).*\d\s*%p|\d\s*%p.*(?:우대|보너스|bonus)", re.I)
_LEADS_IN = re.compile(r"(?:아래|다음)(?! ?[달날해])|\b(?:following|below)\b", re.I)
_PROVISO = re.compile(r"[※\s]*(?:(?:단|다만),|계약기간이 \d)")
_FOOTNOTE = re.compile(r"[※\s]*(?:\(?주\s*\d?\)|㈜)")
_NOTE = re.compile(r"\s*(?:[※☞⇒→*㈜「【]|\(?주\s*\d?\)|\(?예시?\s*\d?\))")
_ITEM = re.compile(r"\s*(?:[▪•■￭·①-⑳❶-❿\ue000-\uf8ff]|\d{1,2}[.)](?!\d)|[가나다라]\. )")
# More about the item above: whom it is for, or what it takes.
_DETAIL = re.compile(r"\s*(?:- |[▪•] ?(?=(?:적용 ?)?(?:조건|대상) ?:))")
_BREAK = re.compile(
    r"\s(?=[▪•￭※]|[①-⑳❶-❿] |\d\. |\(?예시\))|(?<=\.)\s(?=\(주\d\))|(?<!※)\s(?=(?:단|다만),)(?![^()]*\))"
)


@dataclass
class _Piece:
    """A table's row, or a list's item together with the lines that it was wrapped onto."""

    cells: list[str]
    lines: list[Line]
    is_header: bool = False
    details: list[str] = field(default_factory=list)

    def as_found(self, topic: Topic, text: str, rate: Decimal | None = None) -> Found:
        return Found(topic, tidied(text), spanning(self.lines), rate)


def bonuses_in(sections: Sequence[Section]) -> list[Found]:
    conditions: list[Found] = []
    others: list[Found] = []
    for section in filter(None, map(_bonus_part, sections)):
        found = list(_in_section(section))
        conditions = _merged(conditions, [each for each in found if each.topic == Topic.BONUS])
        others += found
    caps = [each for each in others if each.topic == Topic.BONUS_CAP]
    rules = [each for each in others if each.topic == Topic.BONUS_RULE and conditions]
    return [*caps[:1], *conditions, *rules[:MOST_RULES]]


def _bonus_part(section: Section) -> Section | None:
    """A section on the bonus, or any other's sentences that give one in percentage points."""
    if section.topic == Topic.BONUS:
        return None if "쿠폰" in section.label else section  # A coupon's rate is on the coupon.
    rows = [row for row in section.rows if len(row.cells) == 1 and _POINTS.search(row.cells[0])]
    is_prose = section.topic != OTHER and (section.is_headed or not section.label)
    return Section(rows=rows) if rows and is_prose else None


def _in_section(section: Section) -> Iterator[Found]:
    pieces = _pieces(section.rows)
    # The rate of a row that gives none: "우대금리 (연 0.5%)", or "항목 당 각 연 0.1%p".
    shared = None if _CAP.search(section.label) else _rate(section.label)
    # Such a section is about one bonus, whose name must go with its rules.
    name = f"{tidied(section.label)}: " if shared else ""
    is_in_table = is_in_footnotes = False
    if pieces and (cap := _CAP.search(section.label)) and section.label in pieces[0].lines[0].text:
        yield pieces[0].as_found(Topic.BONUS_CAP, "", Decimal(cap[1]))
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        text = piece.cells[0]
        if piece.is_header:
            is_in_table = True
        elif len(piece.cells) > 1:
            if text.replace(" ", "") in ("조건", "내용"):
                return  # A table with a column for each bonus.
            yield from _in_row(piece, shared, is_in_table)
        else:
            if each := _EACH.search(text):
                shared = Decimal(each[1])
            is_in_footnotes = is_in_footnotes or bool(_FOOTNOTE.match(text))
            for found in _in_item(piece, is_title=bool(following and following.is_header)):
                if found.topic != Topic.BONUS_RULE:
                    yield found
                elif not is_in_footnotes:
                    yield replace(found, text=name + found.text)


def _in_row(piece: _Piece, shared: Decimal | None, is_in_table: bool) -> Iterator[Found]:
    rates = [match for cell in piece.cells if (match := _ONLY_A_RATE.fullmatch(cell))]
    words = [
        cell for cell in piece.cells if not _ONLY_A_RATE.fullmatch(cell) and not cell.strip("[]").isdigit()
    ]
    rate = Decimal(rates[0][1] or rates[0][2]) if rates else _rate(piece.cells[0]) or shared
    if words and _CAP.fullmatch(words[0]):  # The cap in one cell, and a list of conditions in the next.
        yield piece.as_found(Topic.BONUS_CAP, "", rate)
        for part in _BREAK.split(" ".join(words[1:])):
            yield from _in_item(replace(piece, cells=[part]))
    elif words and (is_in_table or rates):
        name, *rest = (tidied(re.split(r"※|예시\)", cell)[0]) for cell in words)
        text = ": ".join(filter(None, [_LAST_RATE.sub("", name), " ".join(rest)]))
        yield piece.as_found(Topic.BONUS, " / ".join([text, *piece.details]), rate)


def _in_item(piece: _Piece, *, is_title: bool = False) -> Iterator[Found]:
    text = piece.cells[0]
    if cap := _CAP.search(text):
        yield piece.as_found(Topic.BONUS_CAP, "", Decimal(cap[1]))
    if _PROVISO.match(text):
        yield piece.as_found(Topic.BONUS_RULE, text)
    elif _LEADS_IN.search(ASIDE.sub("", text)) and not _NOTE.match(text):
        if re.search(r"\d", tidied(text)):  # With no figure it only says that conditions follow.
            yield piece.as_found(Topic.BONUS_RULE, text)
    elif cap or is_title or _NOTE.match(text) or _EACH.search(text):
        return
    elif rate := _rate(text):
        words = tidied(_LAST_RATE.sub("", text) if len(_RATE.findall(text)) == 1 else text)
        if words:
            yield piece.as_found(Topic.BONUS, " / ".join([words, *piece.details]), rate)
        else:  # "우대금리: 연 0.5%p", with its conditions elsewhere.
            yield piece.as_found(Topic.BONUS_CAP, "", rate)
    elif _ITEM.match(text) and text.rstrip(".").endswith("경우") and not piece.lines[0].text.startswith("\t"):
        yield piece.as_found(Topic.BONUS, text)  # Contracts leave the rates to the bank's notice.


def _pieces(rows: list[Row]) -> list[_Piece]:
    pieces: list[_Piece] = []
    for row in rows:
        if len(row.cells) > 1:
            pieces.append(
                _Piece(row.cells, [row.line], row.is_header and not _is_under_a_header(row, pieces))
            )
            continue
        first, *others = _BREAK.split(row.cells[0])
        last = pieces[-1] if pieces else None
        has_rate = bool(last and _RATE.search(" ".join(last.cells)))
        if last and has_rate and _DETAIL.match(first) and not _is_own_item(first):
            last.details.append(tidied(first))
            last.lines.append(row.line)
        elif last and not has_rate and _is_wrapped(last, first):
            last.cells = [f"{last.cells[0]} {first}"]
            last.lines.append(row.line)
        else:
            others.insert(0, first)
        pieces += (_Piece([part], [row.line]) for part in others)
    return pieces


def _is_under_a_header(row: Row, pieces: list[_Piece]) -> bool:
    """A short row with no figure looks like a header, but a table has only one."""
    return any(piece.is_header for piece in pieces) and not re.search(
        "구 ?분|항목|내 ?용|조건", " ".join(row.cells)
    )


def _is_own_item(text: str) -> bool:
    return bool(_RATE.search(text)) and not re.match(r"\W*(?:적용 ?)?(?:조건|대상) ?:", text)


def _is_wrapped(last: _Piece, text: str) -> bool:
    is_open = len(last.cells) == 1 and _ITEM.match(last.cells[0]) and not last.cells[0].endswith("다.")
    return bool(is_open) and not (_ITEM.match(text) or _NOTE.match(text) or _PROVISO.match(text))


def _rate(text: str) -> Decimal | None:
    return max(map(Decimal, _RATE.findall(text)), default=None)


def _merged(earlier: list[Found], later: list[Found]) -> list[Found]:
    """A condition that two sections give is kept once, in the fuller wording."""
    merged, unmatched = list(earlier), dict(enumerate(earlier))
    for new in later:
        shares = {at: _overlap(old.text, new.text) for at, old in unmatched.items() if old.rate == new.rate}
        at = max(shares, key=shares.__getitem__, default=None)
        if at is None or shares[at] < SAME_WORDS:
            merged.append(new)
        else:
            merged[at] = max(unmatched.pop(at), new, key=lambda each: len(each.text))
    return merged


def _overlap(one: str, other: str) -> float:
    first, second = (set(re.findall(r"(?=(\w\w))", text.replace(" ", ""))) for text in (one, other))
    return len(first & second) / max(1, min(len(first), len(second)))

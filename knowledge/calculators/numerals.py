"""The grammar of numerals: digits, Sino-Korean and English words, and any mix of them that people type."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.errors import Refusal

MAX_DIGITS = 30

_SINO = dict(zip("영일이삼사오육칠팔구", range(10), strict=True))
_SMALL = {"십": 10, "백": 100, "천": 1000, "hundred": 100}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}
_LARGE_ENGLISH = {"k": 1000, "thousand": 1000, "million": 10**6, "billion": 10**9}
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_BELOW_TWENTY = f"zero one two three four five six seven eight nine {_TEENS}"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: value for value, word in enumerate(_BELOW_TWENTY.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_NATIVE = {
    **{"한": 1, "두": 2, "세": 3, "석": 3, "네": 4, "넉": 4, "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8},
    **{"아홉": 9, "열": 10, "스무": 20, "스물": 20, "서른": 30, "마흔": 40, "쉰": 50, "예순": 60},
}

# These patterns take in more than is valid, so that a malformed numeral is refused whole, never half read.
DIGITS = r"(?:[0-9]+(?:[,.][0-9]+)*|(?<![\w.])\.[0-9]+)"
_SINO_DIGIT = "[영일이삼사오육칠팔구]"
_DECIMALS = rf" ?점 ?(?:{_SINO_DIGIT}+|[0-9]+)"
_FIGURE = rf"(?:{DIGITS}|{_SINO_DIGIT})(?:{_DECIMALS})?"
_DIGIT_WORD = f"(?:{'|'.join(_BELOW_TWENTY.split()[:10])})"
ENGLISH_WORD = (
    rf"\b(?:(?:{_TENS.replace(' ', '|')})(?:[ -]{_DIGIT_WORD})?|{_BELOW_TWENTY.replace(' ', '|')})\b"
)
_ENGLISH_PLACE = r"(?:hundred|thousand|million|billion|k)(?![a-z])"
_ENGLISH_NUMERAL = (
    rf"(?:{ENGLISH_WORD}|{DIGITS}|\ba(?= )) ?{_ENGLISH_PLACE}"
    rf"(?:(?: and)?(?: {ENGLISH_WORD})? {_ENGLISH_PLACE}){{0,8}}(?:(?: and)? {ENGLISH_WORD})?"
)
_PLACED = rf"(?:{_FIGURE} ?)?[십백천만억조]"
NUMERAL = rf"(?:{_ENGLISH_NUMERAL}|{_PLACED}(?: ?{_PLACED}){{0,20}}(?: ?{_FIGURE})?|{_FIGURE}|{ENGLISH_WORD})"
# For rates and terms, where 만 is a word of its own: 만 1년 is one full year.
SMALL_NUMERAL = (
    rf"(?:(?:{_SINO_DIGIT}?[십백] ?){{1,2}}{_SINO_DIGIT}?(?:{_DECIMALS})?|{_FIGURE}"
    rf"|{ENGLISH_WORD}(?: point(?: {_DIGIT_WORD})+)?)"
)
NATIVE_NUMERAL = (
    r"(?:(?:(?:열|스물|서른|마흔|쉰|예순) ?)?(?:한|두|세|석|네|넉|다섯|여섯|일곱|여덟|아홉)"
    r"|열|스무|서른|마흔|쉰|예순)"
)
# With no unit after it, Hangul is a numeral only where it touches digits: 3만, but not 3 만기 or 제3조.
_TOUCHING = rf"{DIGITS}(?:[십백천]?(?:만(?![기큼족료])|억)|[십백천])"
BARE_NUMERAL = rf"(?:{_ENGLISH_NUMERAL}|{_TOUCHING}(?: ?{_TOUCHING}){{0,20}}(?:{DIGITS})?|{DIGITS})"

_TOKEN = re.compile(rf"{_FIGURE}|{ENGLISH_WORD}|{_ENGLISH_PLACE}|[십백천만억조]")
_WELL_FORMED = re.compile(r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?")
_CHARACTER = re.compile(r"\s+|[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|.", re.DOTALL)
_LOOKALIKES = str.maketrans("⁄∕−–—‐〜∼", "//----~~", "\u200b\u200c\u200d\u2060\ufeff")


class Plain(NamedTuple):
    """Normalised text, with each character's span in the original."""

    text: str
    spans: list[tuple[int, int]]

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        return self.spans[start][0], self.spans[end - 1][1]


def plain(typed: str) -> Plain:
    """Folds case, width, spaces and decomposed Hangul."""
    pieces, spans = [], []
    for match in _CHARACTER.finditer(typed):
        piece = " " if match[0].isspace() else unicodedata.normalize("NFKC", match[0])
        # NFKC alone would turn 2½ into 21/2, 3² into 32 and ①3 into 13.
        if "⁄" in piece[1:]:
            piece = f" {piece}"
        elif match[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
            piece = piece if match.start() and typed[match.start() - 1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" else f"^{piece}"
        elif unicodedata.category(match[0][0]) == "No":
            piece = match[0]
        piece = piece.casefold().translate(_LOOKALIKES)
        pieces.append(piece)
        spans += [match.span()] * len(piece)
    return Plain("".join(pieces), spans)


def is_well_formed(digits: str) -> bool:
    return bool(_WELL_FORMED.fullmatch(digits))


def value_of(numeral: str) -> Fraction:
    """The value of text that one of the patterns above matched."""
    if re.fullmatch(NATIVE_NUMERAL, numeral):
        return Fraction(sum(_NATIVE[word] for word in re.findall("|".join(_NATIVE), numeral)))
    if match := re.fullmatch(rf"(.*[십백] ?{_SINO_DIGIT}?)({_DECIMALS})", numeral):
        return value_of(match[1]) + _figure(f"0{match[2]}")
    if " point " in numeral:
        whole, decimals = numeral.split(" point ")
        return value_of(whole) + _figure("." + "".join(str(_ENGLISH[word]) for word in decimals.split()))

    total = Fraction(0)
    section: list[str] = []
    above = None
    for token in _TOKEN.findall(numeral):
        if not (place := _LARGE.get(token) or _LARGE_ENGLISH.get(token)):
            section.append(token)
            continue
        if not section and (above or place > _LARGE["만"]) and token in _LARGE:
            raise _out_of_order(numeral)
        part = (_section(section, numeral) if section else Fraction(1)) * place
        if above and (part >= above or place >= above or total % above):
            raise _out_of_order(numeral)
        total, above, section = total + part, place, []
    rest = _section(section, numeral)
    if above and section:
        if rest >= above or total % above:
            raise _out_of_order(numeral)
        # Ambiguous: people say 1억 2천 for 1억 2천만, and 3만 5 for 3만 5천.
        if above in _LARGE.values() and (rest < 10 or (above > _LARGE["만"] and rest < 10**4)):
            raise ambiguous(numeral)
    return total + rest


def _section(tokens: list[str], numeral: str) -> Fraction:
    """The value between two large units (만, 억): 2천5백, 2500, or the 300천 of a bank's table."""
    total, above = Fraction(0), None
    figure = None
    for token in tokens:
        if token not in _SMALL:
            figure = _figure(token)
            continue
        place, count = _SMALL[token], Fraction(1) if figure is None else figure
        if not count or (place == 10 and count >= 10):
            raise _out_of_order(numeral)
        if above and (place >= above or count * place >= above or total % above):
            raise _out_of_order(numeral)
        total, above, figure = total + count * place, place, None
    if above and figure is not None and (figure >= above or total % above):
        raise _out_of_order(numeral)
    if above == _SMALL["천"] and figure is not None and figure < 10:  # 2천5 is said for 2천5백.
        raise ambiguous(numeral)
    return total + (figure or 0)


def _figure(token: str) -> Fraction:
    if token[0].isascii() and token[0].isalpha():
        return Fraction(sum(_ENGLISH[word] for word in re.split("[ -]", token)))
    digits = "".join(str(_SINO.get(sign, sign)) for sign in token.replace("점", ".").replace(" ", ""))
    if len(digits) > MAX_DIGITS:
        raise Refusal(_("A number can have at most %(limit)d digits.") % {"limit": MAX_DIGITS})
    if not is_well_formed(digits):
        raise Refusal(
            _("A comma or a point is out of place in “%(text)s”. Write numbers like 300,000 or 3.5.")
            % {"text": token}
        )
    return Fraction(digits.replace(",", ""))


def ambiguous(numeral: str) -> Refusal:
    return Refusal(
        _("“%(text)s” can be read in two ways. Please write every place, like 1억 2천만 or 3만 5천.")
        % {"text": numeral}
    )


def _out_of_order(numeral: str) -> Refusal:
    return Refusal(
        _("The places in “%(text)s” do not fit together. Write the largest first, like 1억 2천만.")
        % {"text": numeral}
    )

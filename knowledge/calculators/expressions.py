"""Turns a typed sum, in signs or in words, into tokens."""

import re
from fractions import Fraction
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.calculators.numerals import DIGITS, NUMERAL, is_well_formed, plain, value_of
from knowledge.calculators.quantities import PERCENT, POINTS, WON

MAX_LENGTH = 500


class Number(NamedTuple):
    """A percentage has the unit `%` and its value as a share of 1."""

    value: Fraction
    unit: str = ""
    is_fraction: bool = False

    @property
    def figure(self) -> Fraction:
        return self.value * 100 if self.unit == "%" else self.value

    @property
    def is_share(self) -> bool:
        """Whether it can be taken “of” another number: a percentage, a fraction or a decimal."""
        return self.unit == "%" or self.is_fraction or self.value.denominator > 1

    def with_unit(self, digits: str) -> str:
        return _("%(amount)s won") % {"amount": digits} if self.unit == "won" else digits + self.unit

    def __str__(self) -> str:
        as_fraction = self.is_fraction and self.figure.denominator > 1
        return self.with_unit(str(self.figure) if as_fraction else figures.exact(self.figure))


Token = Number | str

_SIGNS = {
    "+": r"\+|더하기|플러스|plus\b",
    "-": r"-|빼기|마이너스|minus\b",
    "^": r"\^|\*\*|to the power of\b",
    "×": r"[×*·⋅✕]|x(?![a-z])|곱하기|times\b|multiplied by\b",
    "÷": r"[÷/]|나누기|divided by\b",
    "of": r"의|of\b",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    ",": r",|[와과]|이?랑|하고|and\b",
    "average": r"평균|(?:average|mean|avg)\b",
    "as%": r"as a percentage\b",
}
_SIGN = re.compile("|".join(f"({pattern})" for pattern in _SIGNS.values()))
_COUNTER = r"개월|[개명점권장살번년달일배]|[kc]?[mg]\b"
_UNIT = rf"(?: ?(?:(?P<won>{WON})|(?P<percent>{PERCENT}{POINTS}?)|(?P<counter>{_COUNTER})))?"
_NUMBER = re.compile(rf"(?P<sign>₩ ?)?(?P<numeral>{NUMERAL}){_UNIT}")
_WHOLE = r"(?:[0-9]+|[일이삼사오육칠팔구십백천]+)"
_FRACTION = (
    rf"(?:(?P<top>[0-9]+)/(?P<bottom>[0-9]+)(?![0-9.]|,[0-9]{{3}}| ?[\^십백천만억조]| ?\*\*)"
    rf"|(?P<ko_bottom>{_WHOLE}) ?분 ?의 ?(?P<ko_top>{_WHOLE}))"
)
_PROPER = re.compile(_FRACTION + _UNIT)
_MIXED = re.compile(rf"(?P<whole>{_WHOLE})(?: ?(?:와|과|and) ?| +){_FRACTION}{_UNIT}")

_OPENING = re.compile(
    r"^(?:(?:그럼|그러면|혹시|계산:?|so|then|please"
    r"|what is|what's|how much is|calculate|work out|find|the),? +)+"
)
_ASKING = re.compile(
    r"(?: ?(?:[은는을를]|(?<![ 0-9]의)이|가))?(?: ?(?:값|답)[은을이]?)? ?"
    r"(?:(?:얼마|몇|뭐|무엇|계산|구해|구하|알려)[가-힣 ]{0,12})?[ =?.]*(?:(?<![0-9)])!+)?$"
)
_WHAT_PERCENT = r"몇 ?(?:%|퍼센트|프로)[가-힣]{0,4}[ ?.]*"
_THEN = r"(?:면| ?줘| ?주세요| 값| 수)[은는]?(?: ?(?:얼마|몇|뭐)[가-힣]{0,5})?[ ?.]*"
# Phrasings in which the operator does not stand between its operands.
_SAYINGS = [
    (rf"(?P<a>.+?)[은는이가] (?P<b>.+?)의 {_WHAT_PERCENT}", r"(\g<a>)÷(\g<b>) as a percentage"),
    (
        rf"(?P<b>.+?) ?(?:중에서|중에|중|가운데) (?P<a>.+?)[은는이가] {_WHAT_PERCENT}",
        r"(\g<a>)÷(\g<b>) as a percentage",
    ),
    (r"(.+) is what (?:percent|percentage|%) of ([^?]+)\??", r"(\1)÷(\2) as a percentage"),
    (r"what (?:percent|percentage|%) of (.+) is ([^?]+)\??", r"(\2)÷(\1) as a percentage"),
    (rf"(.+?)[을를] (.+?)(?:으로|로|이|이서) (?:똑같이 )?나[누눈눠]{_THEN}", r"(\1)÷(\2)"),
    (rf"(.+?)에서 (.+?)[을를] (?:빼|뺀){_THEN}", r"(\1)-(\2)"),
    (rf"(.+?)(?:에|와|과|이랑|랑|하고) (.+?)[을를] (?:더|합)[하한해치]{_THEN}", r"(\1)+(\2)"),
    (rf"(.+?)(?:에|와|과|이랑|랑|하고) (.+?)[을를] 곱[하한해]{_THEN}", r"(\1)×(\2)"),
]


def tokens_of(typed: str) -> list[Token]:
    if len(typed) > MAX_LENGTH:
        raise Refusal(_("A sum can have at most %(limit)d characters.") % {"limit": MAX_LENGTH})
    text = _bare_sum(plain(typed).text.strip())
    is_list = bool(re.search(_SIGNS["average"], text))
    if is_list:
        text = re.sub(DIGITS, _spread_list, text)
    tokens: list[Token] = []
    while text := text.lstrip():
        # After a slash or a power, 4/2 is a division like any other: 8/4/2 is 1.
        fraction = _MIXED.match(text) or _PROPER.match(text)
        if fraction and is_list and fraction.re is _MIXED and re.search("와|과|and", fraction[0]):
            raise Refusal(
                _("“%(text)s” could be one number or two. Please use commas.") % {"text": fraction[0]}
            )
        if fraction and not (fraction["top"] and tokens[-1:] in (["/"], ["^"])):
            match, token = fraction, _fraction(fraction)
            tokens.append(token)
        elif number := _NUMBER.match(text):
            match = number
            tokens.append(_with_unit(value_of(number["numeral"]), number))
        elif sign := _SIGN.match(text):
            match = sign
            tokens.append("/" if sign[0] == "/" else list(_SIGNS)[(sign.lastindex or 0) - 1])
        else:
            raise Refusal(
                _("“%(text)s” is not a number or a sign that the calculator knows.")
                % {"text": text.split()[0][:20]}
            )
        text = text[match.end() :]
    return ["÷" if token == "/" else token for token in tokens]


def _bare_sum(text: str) -> str:
    text = _OPENING.sub("", text)
    for saying, signs in _SAYINGS:
        if match := re.fullmatch(saying, text):
            return match.expand(signs)
    text = re.sub(r"의 ?([0-9]+) ?(?:제곱|승)", r"^\1", text)
    text = re.sub(r"(?<=[0-9)])(?:의)? ?(세?)제곱", lambda power: "^3" if power[1] else "^2", text)
    bare = _ASKING.sub("", text, count=1)
    # The 이 that ends 삼 더하기 이 or 십이 is a numeral, and the one that ends 3만이 is not.
    is_numeral = text[len(bare) :].lstrip().startswith("이") and re.search(r"(?:기|의|[십+×*÷/-]) ?$", bare)
    return f"{bare}이" if is_numeral else bare


def _spread_list(digits: re.Match[str]) -> str:
    """80,90,100 is three numbers, and 1,000 is one."""
    if is_well_formed(digits[0]) or re.search(r",0[0-9]", digits[0]):
        return digits[0]
    return digits[0].replace(",", ", ")


def _fraction(match: re.Match[str]) -> Number:
    top, bottom = value_of(match["top"] or match["ko_top"]), value_of(match["bottom"] or match["ko_bottom"])
    if not bottom:
        raise Refusal(_("Nothing can be divided by 0."))
    whole = value_of(match.groupdict().get("whole") or "0")
    if whole and top >= bottom:
        raise Refusal(_("“%(text)s” could be one number or two. Please use commas.") % {"text": match[0]})
    return _with_unit(whole + top / bottom, match)._replace(is_fraction=True)


def _with_unit(value: Fraction, match: re.Match[str]) -> Number:
    if match["percent"]:
        return Number(value / 100, "%")
    if match["won"] or match.groupdict().get("sign"):
        return Number(value, "won")
    if match["counter"] == "배":
        return Number(value, is_fraction=True)
    return Number(value, match["counter"] or "")

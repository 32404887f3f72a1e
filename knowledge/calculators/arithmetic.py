"""General arithmetic: a recursive-descent parser that works in fractions and notes each step."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from django.utils.translation import gettext as _

from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.calculators.expressions import Number, Token, tokens_of

MAX_SIZE = 10**60
MAX_EXPONENT = 200
MAX_DEPTH = 20
ROUNDED_PLACES = 4


@dataclass(frozen=True)
class Calculation:
    number: Number
    understood: str
    working: list[str]

    @property
    def value(self) -> Fraction:
        """A percentage counts as a share of 1."""
        return self.number.value

    @property
    def exact(self) -> str:
        return str(self.number)

    @property
    def text(self) -> str:
        """The exact result, then its other forms. A rounded one is marked."""
        figure = self.number.figure
        forms = [self.exact]
        if figure > 1 and "/" in self.exact:
            forms.append(
                self.number.with_unit(
                    _("%(whole)s %(fraction)s")
                    % {"whole": figures.exact(figure // 1), "fraction": figure % 1}
                )
            )
        near = figures.rounded(figure, ROUNDED_PLACES)
        digits = self.number.with_unit(figures.exact(near))
        if near != figure:
            return _("%(exact)s ≈ %(rounded)s (rounded)") % {"exact": " = ".join(forms), "rounded": digits}
        return " = ".join(dict.fromkeys([*forms, digits]))


def evaluate(text: str) -> Calculation:
    parser = _Parser(tokens_of(text))
    number, understood = parser.whole()
    return Calculation(number, _unbracketed(understood), parser.working)


# A subexpression: its value, and its text in symbols.
Part = tuple[Number, str]


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.working: list[str] = []
        self.depth = 0

    def whole(self) -> Part:
        if self.tokens[-1:] == ["average"]:  # 80, 90의 평균
            del self.tokens[-2 if self.tokens[-2:-1] == ["of"] else -1 :]
            part = self.average()
        else:
            part = self.sum()
        if self.take("as%"):
            share = Number(part[0].value, "%")
            self.working.append(_("As a percentage: %(sum)s") % {"sum": f"{part[0]} × 100 = {share}"})
            part = share, f"{part[1]} × 100"
        if self.tokens:
            raise _incomplete()
        return part

    def take(self, *signs: str) -> str | None:
        return str(self.tokens.pop(0)) if self.tokens and self.tokens[0] in signs else None

    def sum(self) -> Part:
        part = self.product()
        while sign := self.take("+", "-"):
            part = self.apply(part, sign, self.product())
        return part

    def product(self) -> Part:
        part = self.share()
        while sign := self.take("×", "÷"):
            part = self.apply(part, sign, self.share())
        return part

    def share(self) -> Part:
        """30만원의 15% and 15% of 200 hold together more tightly than × and ÷."""
        part = self.signed()
        while self.take("of"):
            other = self.signed()
            if not (part[0].is_share or other[0].is_share):
                raise _incomplete()
            number, written = self.apply(part, "×", other)
            part = number, f"({written})"
        return part

    def signed(self) -> Part:
        if self.take("-"):
            number, written = self.power()
            return number._replace(value=-number.value), f"(-{written})"
        self.take("+")
        return self.power()

    def power(self) -> Part:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refusal(_("This sum has too many brackets or powers inside each other."))
        part = self.atom()
        if self.take("^"):
            part = self.apply(part, "^", self.signed())
        self.depth -= 1
        return part

    def atom(self) -> Part:
        if self.take("average"):
            if not self.take("("):
                self.take("of")
                return self.average()
            return self.closed(self.average())
        if self.take("("):
            number, written = self.closed(self.sum())
            return number, f"({_unbracketed(written)})" if " " in written else written
        if not self.tokens or not isinstance(token := self.tokens.pop(0), Number):
            raise _incomplete()
        return token, _operand(token)

    def closed(self, part: Part) -> Part:
        if not self.take(")"):
            raise _incomplete()
        return part

    def average(self) -> Part:
        parts = [self.sum()]
        while self.take(",") or (self.tokens and isinstance(self.tokens[0], Number)):
            self.take(",")  # 80, 90, and 100
            parts.append(self.sum())
        if len(parts) < 2:
            raise Refusal(_("An average needs two or more numbers. Put a comma and a space between them."))
        numbers = [number for number, written in parts]
        total = numbers[0]
        for number in numbers[1:]:
            total = _operate(total, "+", number)
        mean = _operate(total, "÷", Number(Fraction(len(parts))))
        self.working += [
            _("Add them all up: %(sum)s") % {"sum": f"{' + '.join(map(_operand, numbers))} = {total}"},
            _("Divide by how many there are: %(sum)s")
            % {"sum": f"{_operand(total)} ÷ {len(parts)} = {mean}"},
        ]
        written = f"({' + '.join(written for number, written in parts)}) ÷ {len(parts)}"
        return mean, f"({written})"

    def apply(self, left: Part, sign: str, right: Part) -> Part:
        result = _operate(left[0], sign, right[0])
        if result.unit != "%":
            self.working += [
                _("A percentage is a share of 100: %(sum)s")
                % {"sum": f"{side} = {figures.exact(side.value)}"}
                for side in (left[0], right[0])
                if side.unit == "%"
            ]
        self.working.append(f"{_operand(left[0], sign)} {sign} {_operand(right[0], sign)} = {result}")
        if sign == "^":
            left, right = ((n, f"({w})" if "/" in w and w[0] != "(" else w) for n, w in (left, right))
        return result, f"{left[1]} {sign} {right[1]}"


def _unbracketed(written: str) -> str:
    depths = accumulate({"(": 1, ")": -1}.get(sign, 0) for sign in written[:-1])
    return written[1:-1] if written.startswith("(") and all(depths) else written


def _operand(number: Number, sign: str = "") -> str:
    return f"({number})" if number.value < 0 or (sign == "^" and "/" in str(number)) else str(number)


def _operate(left: Number, sign: str, right: Number) -> Number:
    if sign == "^":
        value = _raise(left.value, right.value)
    elif sign == "÷":
        value = left.value * _raise(right.value, Fraction(-1))
    elif sign == "×":
        value = left.value * right.value
    else:
        value = left.value + right.value if sign == "+" else left.value - right.value
    if max(abs(value.numerator), value.denominator) > MAX_SIZE:
        raise _too_large()
    return Number(value, _unit(left, sign, right), left.is_fraction or right.is_fraction)


def _raise(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise Refusal(_("A power must be a whole number."))
    if abs(exponent) > MAX_EXPONENT:
        raise _too_large()
    if not base and exponent <= 0:
        raise Refusal(
            _("Nothing can be divided by 0.") if exponent else _("0 to the power of 0 has no value.")
        )
    return base ** int(exponent)


def _unit(left: Number, sign: str, right: Number) -> str:
    units = {left.unit, right.unit}
    if sign in "+-":
        if units == {"%", ""} and left.value == 1:  # 1 + 3% means 1.03 on any reading.
            return ""
        if "%" in units and len(units) > 1:
            raise Refusal(_("Please say what the percentage is of, like 200 + 200의 10%."))
        if len(units - {""}) > 1:
            raise Refusal(_("Numbers with different units cannot be added or taken away."))
        return left.unit or right.unit
    if sign == "÷":
        if not right.unit or (right.unit == "%" and left.unit != "%"):
            return left.unit
        return "won" if left.unit == "won" and right.unit != "won" else ""
    named = [unit for unit in (left.unit, right.unit) if unit not in ("", "%")]
    if sign == "^":
        return ""
    return "won" if named.count("won") == 1 else named[0] if len(named) == 1 else ""


def _incomplete() -> Refusal:
    return Refusal(_("A number, a sign or a bracket is missing. Write a sum like (3 + 4) × 5."))


def _too_large() -> Refusal:
    return Refusal(_("This sum needs more digits than the calculator can show."))

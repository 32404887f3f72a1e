import json
from argparse import ArgumentParser
from decimal import Decimal
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.processes.commands import ProductCommand
from core.text.decoding import decode
from knowledge.calculators.models import Kind, Method, Tax
from knowledge.calculators.savings import Savings, calculate_savings

REQUIRED = ["kind", "amount", "rate", "term"]
KEYS = [*REQUIRED, "method", "tax"]
MAX_BYTES = 20 * 2**20


class Command(ProductCommand):
    help = "Works out the interest, tax and payout of installment savings or a time deposit."
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--kind", help=" or ".join(Kind.values))
        parser.add_argument("--amount", help="each month's payment, or the deposit: 30만원, 300,000")
        parser.add_argument("--rate", help="for a year: 3.5%%, 연 3.5%%")
        parser.add_argument("--term", help="12개월, 1년 6개월, 2 years")
        parser.add_argument("--method", help=f"{' or '.join(Method.values)} (default: simple)")
        parser.add_argument("--tax", help=f"{', '.join(Tax.values)} (default: general)")
        parser.add_argument(
            "--cases", type=Path, metavar="FILE", help="a JSON object a line, keyed as the flags"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        flags = {key: options[key] for key in KEYS if options[key] is not None}
        as_json = options["json"]
        if options["cases"] is None:
            try:
                self.show(_calculate(flags), as_json)
            except Refusal as refusal:
                if as_json:
                    self.print_json({"error": str(refusal)})
                raise
            return
        if flags:
            raise Refusal("Give either --cases or the flags of one case, not both.")
        for number, line in _lines_of(options["cases"]):
            try:
                self.show(_calculate(_case_in(line)), as_json)
            except Refusal as refusal:
                if as_json:
                    self.print_json({"error": str(refusal)})
                else:
                    self.stdout.write(f"Line {number}: {refusal}")

    def show(self, savings: Savings, as_json: bool) -> None:
        if as_json:
            self.print_json(savings.as_dict())
        else:
            self.stdout.write("\n  ".join([savings.understood, *savings.working]))


def _lines_of(path: Path) -> list[tuple[int, str]]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise Refusal(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
    if (text := decode(data)) is None:
        raise Refusal(f"{path} is not a text file.")
    # Not splitlines, which also splits at separators that JSON allows inside a string.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not (cases := [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]):
        raise Refusal(f"{path} holds no cases.")
    return cases


def _case_in(line: str) -> dict[str, Any]:
    try:
        case = json.loads(line, parse_float=Decimal, parse_int=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise Refusal("This line is not valid JSON.") from error
    if not isinstance(case, dict):
        raise Refusal("This line is not a JSON object.")
    return {key: _as_text(key, case[key]) for key in KEYS if case.get(key) is not None}


def _as_text(key: str, value: object) -> str:
    if isinstance(value, str):
        # JSON can spell half a character, which cannot be printed.
        return value.encode(errors="replace").decode()
    if not isinstance(value, Decimal) or abs(value.adjusted()) > 30:
        raise Refusal(f"The {key} must be text or an ordinary number.")
    return f"{value:f} months" if key == "term" else f"{value:f}"


def _calculate(case: dict[str, Any]) -> Savings:
    if missing := [key for key in REQUIRED if key not in case]:
        raise Refusal(f"This case lacks its {' and '.join(missing)}.")
    return calculate_savings(**case)

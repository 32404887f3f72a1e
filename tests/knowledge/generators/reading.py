"""Reading a generated item back from its words and its figure, as a pupil would."""

import ast
import operator
import re
from fractions import Fraction
from functools import cache
from xml.etree import ElementTree

from knowledge.generators import GENERATORS, draft_item

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
SIZES = {"mm": 1, "cm": 10, "m": 10**3, "km": 10**6, "s": 1, "min": 60, "mL": 1, "L": 1000}
SIZES |= {"g": 1, "kg": 10**3, "t": 10**6}
EXPRESSION = r"[-+×÷/(). 0-9]+"


def value_of(text):
    """Evaluates school notation exactly."""
    source = re.sub(r"((?:\d+ )?\d+/\d+)", lambda m: f"({m[1].replace(' ', '+')})", text.strip())
    source = source.translate(str.maketrans("×÷:", "*//"))

    def evaluate(node):
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
        return Fraction(ast.get_source_segment(source, node))

    return evaluate(ast.parse(source, mode="eval").body)


def amount_of(text):
    """`3 km 20 m - 1 km 5 m`, in the smallest unit."""

    def size(unit):
        return SIZES[unit.rstrip("²³")] ** {"²": 2, "³": 3}.get(unit[-1], 1)

    def total(match):
        return str(sum(int(n) * size(unit) for n, unit in re.findall(r"(\d+) (\S+)", match[0])))

    return value_of(re.sub(r"\d+ [a-zL²³]+(?: \d+ [a-zL²³]+)*", total, text))


def numbers_in(text):
    return [Fraction(number) for number in re.findall(r"[0-9]+(?:\.[0-9]+)?", text)]


def slugs_in(*modules):
    """Of the generators in these modules or packages of `knowledge.generators`."""
    return [slug for slug, function in GENERATORS.items() if function.__module__.split(".")[2] in modules]


@cache
def sample_of(slug):
    return [draft_item(slug, seed) for seed in range(60)]


def parts_of(item, role):
    return ElementTree.fromstring(item.figure_en).findall(f".//*[@data-role='{role}']")


def points_of(part):
    """With y upwards again."""
    return [(float(x), -float(y)) for x, y in (pair.split(",") for pair in part.get("points").split())]

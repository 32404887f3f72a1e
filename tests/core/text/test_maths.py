import re
from html import escape
from xml.etree import ElementTree

import pytest

from core.text.maths import in_columns, shorten, typeset


def outline(html):
    """`<mfrac><mn>1</mn><mn>2</mn></mfrac>` as `mfrac(1 2)`, with & for the invisible plus."""

    def of(element):
        inside = " ".join(map(of, element)) or (element.text or "").replace("\u2064", "&")
        if element.tag == "math":
            return f"[{inside}]"
        return inside if element.tag == "mrow" or not len(element) else f"{element.tag}({inside})"

    return re.sub("<math.*?</math>", lambda math: of(ElementTree.fromstring(math[0])), html)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 1/10 + 2 1/7", "[3 & mfrac(1 10)] + [2 & mfrac(1 7)]"),
        ("31/10은 1/2-1/3.", "[mfrac(31 10)]은 [mfrac(1 2)]-[mfrac(1 3)]."),
        ("□/5 = 2 □/□", "[mfrac(□ 5)] = [2 & mfrac(□ □)]"),
        ("1/2 ○ 1/3, ○ 1/4", "[mfrac(1 2)] ○ [mfrac(1 3)], [○ & mfrac(1 4)]"),
        ("1/2 - 1/3 = 90° - (5 - □)", "[mfrac(1 2)] − [mfrac(1 3)] = 90° − (5 − □)"),
        ("0.5 1/2\n3\n1/4L", "0.5 [mfrac(1 2)]\n3\n[mfrac(1 4)]L"),
        ("(2 × 3)/(5 - □)", "[mfrac(2 × 3 5 − □)]"),
        ("(3/4) 7/1,000", "([mfrac(3 4)]) [mfrac(7 1,000)]"),
        ("10^3, 2¹⁰, 5cm², (1+2)^2", "[msup(10 3)], [msup(2 10)], 5[msup(cm 2)], [msup(( 1 + 2 ) 2)]"),
        ("√49 + √(4+5)/2", "[msqrt(49)] + [mfrac(msqrt(4 + 5) 2)]"),
        (r"$3\frac{1}{10} \times \square$", "[3 & mfrac(1 10) × □]"),
        (r"$(세 자리 수)\div 2$의 몫", "[( 세\xa0자리\xa0수 ) ÷ 2]의 몫"),
        ("$5 for 1/2 and $x^2$", "$5 for [mfrac(1 2)] and [msup(x 2)]"),
    ],
)
def test_maths_is_typeset(text, expected):
    assert outline(typeset(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2026/3/4", "3/4/2026", "03/04", "3/4(월)", "M5-1/2", "https://example.org/1/2?a=3^2", "60 km/h",
        "$5 and $6", "$5-$6", "5$ or 6$", "$3/4", "scans/1/2.png", "3/1…", "<b>a & b</b>", r"$\frac{1}{$",
        r"$\nosuch x$", r"$\def\a{\a\a}\a$", "$x^$", "5-1", "수학 - 3단원",
    ],
)  # fmt: skip
def test_everything_else_stays_as_typed(text):
    assert typeset(text) == escape(text)


def test_latex_gives_no_markup_of_its_own():
    html = typeset(r"$\text{<b>bold</b>} \href{/x}{y} \style{color:red}{z} \color{red} 1$")
    math = ElementTree.fromstring(html)
    assert {each.tag for each in math.iter()} <= {"math", "mrow", "mtext", "mi", "mn"}
    assert {name for each in math.iter() for name in each.attrib} == {"displaystyle"}
    assert "<b>bold</b>" in "".join(math.itertext())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("12.5 - 3.75", "[mtable(mtr(mtd() mtd(12.5 mphantom(5))) mtr(mtd(−) mtd(mphantom(0) 3.75)))]"),
        ("1.25 × 3", "[mtable(mtr(mtd() mtd(1.25)) mtr(mtd(×) mtd(mphantom(00.) 3)))]"),
        ("84 ÷ 4", "[4 ) 84]"),
        ("1/2 + 3", ""),
    ],
)
def test_a_sum_is_set_out_in_columns(expression, expected):
    assert outline(in_columns(expression)) == expected


def test_text_is_never_cut_inside_its_maths():
    assert shorten("Add 2 1/16 and 3", 6) == "Add 2 1/16 …"
    assert shorten(r"Add $\frac{1}{2}$", 6) == r"Add $\frac{1}{2}$"

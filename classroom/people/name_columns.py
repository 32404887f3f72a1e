"""Tells a column of personal names from a column of codes or nicknames."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from django.utils.translation import gettext_lazy

MAX_ROLL = 60
ROLL_WARNING = gettext_lazy(
    "The students are numbered from 1, like a class roll. Roll numbers identify pupils;"
    " if that is what these are, use other codes."
)

_SURNAME = (
    "(?:남궁|황보|제갈|선우|독고|사공|서문|[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주"
    "우구민진지엄채원천방공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예봉경나])"
)
_GIVEN = (
    "[가강건결겸경관광구국권규균근기길나남늘다단담대덕도동두라란람래랑려련령로록루류름리린림마만명모무문미민범별병보봄"
    "비빈빛산상새샘서석선설섭성세소솔송수숙순슬승시식신실아안애언엘여연열엽영예오옥온완요용우욱운웅원유윤율은을음의이"
    "익인일재정제조종주준중지진찬창채철청초춘충치태택하한해향헌혁현형혜호홍화환회효후훈휘희]"
)
_GIVEN_ALONE = "[건결경담린민별봄빈산샘석선설솔수슬영완욱웅원윤율은준진찬철한혁현호환훈휘희]"
_COMMON_SURNAME = "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주]"

# Hardly any ordinary word has these shapes, so one is enough.
_SURE_NAME = re.compile(f"[김이박최]{_GIVEN}{{2}}|김{_GIVEN_ALONE}|(?:응우옌|응웬)[가-힣]*")
_LIKELY_NAME = re.compile(f"{_SURNAME}{_GIVEN}{{2}}|[김박최][가-힣]{{2}}|{_COMMON_SURNAME}{_GIVEN_ALONE}")
# The syllables of today's commonest given names. Words have this shape too, so it takes most of a column.
_GIVEN_NAME = re.compile(
    "[가건규나다도동민서선성세소수승시아연예우유윤은재정주준지진채태하현혜][경린민빈서아안연영우원유윤율은재준진혁현호환후훈희]"
)
_SURNAME_APART = re.compile(f"(?<![가-힣0-9])({_SURNAME}) (?=[가-힣]{{2}}|{_GIVEN_ALONE}$)")
# A short word with a number or a letter joined to it, as in 조원3, is a code.
_HANGUL_WORD = re.compile("[가-힣]{3,}|[가-힣]{2}(?![0-9A-Za-z])")

_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]"
_LATIN_WORD = f"{_LETTER}(?:['’-]?{_LETTER})+"
_LATIN_NAME = re.compile(rf"\b({_LATIN_WORD})(?:, ?| +)(?:{_LETTER}\.? )?({_LATIN_WORD})\b")

_ORDINARY = (
    "강아지 송아지 이미지 최우수 한라산 조원 조별 student learner pupil user child anon anonymous test demo"
    " team group class grade room no id red orange yellow blue purple pink"
)
_ORDINARY_WORDS = frozenset(_ORDINARY.split())


def are_personal_names(codes: Iterable[str]) -> bool:
    """Whether any code is surely a name, or half of the Korean words in the codes are likely ones.

    Nicknames can have the shape of a name, so the doubtful ones are judged with the rest of their column.
    """
    composed = [unicodedata.normalize("NFKC", code) for code in codes]
    words = {word for code in composed for word in _HANGUL_WORD.findall(_SURNAME_APART.sub(r"\1", code))}
    candidates = words - _ORDINARY_WORDS
    if any(map(_SURE_NAME.fullmatch, candidates)) or any(map(_has_latin_name, composed)):
        return True
    if 3 * sum(bool(_GIVEN_NAME.fullmatch(word)) for word in candidates) >= max(9, 2 * len(words)):
        return True
    likely = sum(bool(_LIKELY_NAME.fullmatch(word)) for word in candidates)
    return likely > 0 and 2 * likely >= len(words)


def are_roll_numbers(codes: Collection[str]) -> bool:
    """Whether distinct codes are exactly 1 to N, for an N that could be one class."""
    if not 1 < len(codes) <= MAX_ROLL:
        return False
    return {code.removesuffix("번").lstrip("0") for code in codes} == {str(n + 1) for n in range(len(codes))}


def _has_latin_name(code: str) -> bool:
    return any(_ORDINARY_WORDS.isdisjoint(pair) for pair in _LATIN_NAME.findall(code.lower()))

"""Numbers and addresses that lead to one person."""

import re
from collections.abc import Iterator

_GAP = r"(?:\ ?[-.)/]\ ?|\ )?"
_ENDS_ADDRESS = r"(?=[,.)\n]|$|에|이[야에고]|야|입니|예요|으?로|인데|\ (?:에|살|\d|이[야에고]|입니|인데))"
_STREET = "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Way|Close|Terrace"

_PATTERNS = {
    "phone": rf"""
        (?<!\d)(?<!\d[.,])(?:
            (?:01[016789]|02|0[3-6][1-5]|070|050\d){_GAP}\d{{3,4}}{_GAP}\d{{4}}
            | \+\d{{1,3}}(?:[-.\ ]{{0,2}}\(?\d\)?){{8,11}}
            | (?:\(\d{{3}}\)\ ?|\d{{3}}[-.])\d{{3}}[-.]\d{{4}}
            | 07\d{{3}}\ ?\d{{3}}\ ?\d{{3}}
        )(?!\d|\ ?(?:원|명|kWh|kg))
        | (?:전화|연락처|폰|[내제]\ ?번호|(?i:phone|cell|mobile|call\ me|text\ me|my\ number))[^\d\n.]{{0,12}}
          (?:\d{{3}}[-\ ]?)?\d{{3,4}}[-\ ]?\d{{4}}(?!\d|\ ?[원명대개])
    """,
    "resident_number": r"""
        (?<!\d)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\ ?-\ ?|\ )?[1-8][\d*xX●○]{6}(?!\d|\ ?원)
        | (?:주민\ ?(?:등록)?\ ?번호|민번|(?i:resident|social\ security|ssn))[^\d\n.]{0,24}
          (?:\d{6}|\d{3}-\d\d-\d{4})
    """,
    "email": r"""
        [A-Za-z0-9_](?:\ ?@\ ?|\ ?골뱅이\ ?|\ ?[(\[]at[)\]]\ ?)
        (?:[A-Za-z0-9-]{1,63}(?:\.|\ ?점\ ?|\ dot\ )[A-Za-z]{2}|naver|gmail|daum|네이버|지메일|다음|한메일)
        | \ at\ (?:gmail|naver|yahoo|outlook|hotmail|icloud)(?:\.|\ dot\ )com
    """,
    "address": rf"""
        (?<!\d)\d{{1,4}}\ ?동\ ?\d{{3,4}}\ ?호
        | (?:아파트|빌라|맨션|오피스텔)\ ?
          (?:\d{{1,4}}\ ?동|(?:[가-라A-D]동\ ?)?\d{{3,4}}\ ?호|\d{{3}}-\d{{3,4}})
        | (?:[가-힣][시구군읍면]\ |주소[는가:]?\ ?|집은\ ?)[가-힣\d]{{2,8}}(?<!으)(?:로|길)\ ?\d{{1,4}}
          (?:번?\ ?길|번지|-\d|{_ENDS_ADDRESS})
        | [가-힣][동리]\ ?\d{{1,4}}(?:-\d{{1,3}})?\ ?번지
        | [가-힣][시구군읍면]\ [가-힣]{{1,4}}[동리]\ \d{{1,4}}-\d
        | (?<!\d)\d{{1,5}}\ (?:[A-Z][a-z]{{1,15}}\ ){{1,3}}(?:{_STREET})\b
        | (?i:(?:lives?\ at|address\ is)\ \d{{1,5}}\ [a-z]{{3}})
    """,
}
_KINDS = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _PATTERNS.items()}

# The patterns above match just enough to detect a detail. These match its full extent, for masking.
_NUMBER = r"[+(]?\d(?:[-.)/ ]{0,3}\(?\d)*(?:[- ]?[*xX●○]{2,})?"
_PART_OF_ADDRESS = r"""
    (?:[가-힣A-Za-z\d]{1,15}(?<![은는])\ ?)?(?:아파트|빌라|맨션|오피스텔|\d+\ ?동(?=\ ?\d))
    | \d+(?:-\d+)?(?:\ ?(?:번?\ ?길|번지|단지|[동호층차]))?
    | [가-힣A-D][가-힣\d]{0,9}?(?:[도시군구읍면동리길]|(?<!으)로|마을)(?=[\ ,)\d]|이?[에야]|입니|$)
    | 서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|제주|[충전경][남북]
"""
_EXTENTS = {
    "phone": _NUMBER,
    "resident_number": _NUMBER,
    "email": r"""
        [A-Za-z0-9_.+-]{1,64}(?:\ ?(?:@|골뱅이|[(\[]at[)\]])\ ?|\ at\ )
        (?:[A-Za-z0-9-]+|네이버|지메일|다음|한메일)
        (?:(?:\.|\ ?[점닷]\ ?|\ dot\ )(?:[A-Za-z0-9-]+|컴|넷))*
    """,
    "address": rf"""
        (?:(?i:apt|flat|unit)\.?\ \w{{1,5}},?\ )?\d{{1,5}}
        (?:(?:\ [A-Za-z]+){{1,3}}?\ (?i:{_STREET})\b|(?:\ [A-Za-z]+){{1,2}})
        (?:,?\ (?:in\ )?(?:[A-Z][a-z]+|[A-Z]{{2}}\b|(?:apt|flat|unit)\b|\#?[A-Z]{{0,2}}\d\w*))*
        | (?:{_PART_OF_ADDRESS})(?:,?\ ?\(?(?:{_PART_OF_ADDRESS})\)?)*
    """,
}
_WHOLE = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _EXTENTS.items()}

_NAMES_OF_DIGITS = [
    *("공 영 빵 zero oh", "일 하나 one", "이 둘 two", "삼 셋 three", "사 넷 four"),
    *("오 다섯 five", "육 륙 여섯 six", "칠 일곱 seven", "팔 여덟 eight", "구 아홉 nine"),
]
_DIGITS = {name: str(digit) for digit, names in enumerate(_NAMES_OF_DIGITS) for name in names.split()}
_DIGIT = re.compile("|".join([*sorted(_DIGITS, key=len, reverse=True), r"\d"]), re.IGNORECASE | re.ASCII)
_SPELT_NUMBER = re.compile(
    rf"(?:{_DIGIT.pattern})(?:[-,.\ ]{{0,3}}(?:(?:에|의|다시|dash)\ ?)?(?:{_DIGIT.pattern})){{6,14}}",
    re.IGNORECASE | re.ASCII,
)
_SPELT_MOBILE = re.compile(r"01[016789]\d{7,8}")


def contacts_in(text: str) -> dict[str, list[str]]:
    """What was found of each kind, as it was written. Kinds that were not found are left out."""
    found = {kind: pattern.findall(text) for kind, pattern in _KINDS.items()}
    for kind, spelt in _spelt_numbers(text):
        found[kind].append(spelt[0])
    return {kind: each for kind, each in found.items() if each}


def place_contacts(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each detail, whole and without the words that introduce it."""
    for kind, pattern in _KINDS.items():
        for proof in pattern.finditer(text):
            wholes = _WHOLE[kind].finditer(text)
            touching = [each for each in wholes if each.start() < proof.end() and proof.start() < each.end()]
            yield (touching or [proof])[0].start(), max(each.end() for each in [proof, *touching]), kind
    for kind, spelt in _spelt_numbers(text):
        number = re.sub(r"(?<=\d) ?이$", "", spelt[0])  # A final 이 after digits is a particle, not a 2.
        yield spelt.start(), spelt.start() + len(number), kind


def _spelt_numbers(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for spelt in _SPELT_NUMBER.finditer(text):
        if kind := _kind_of_spelt(spelt[0], before=text[max(0, spelt.start() - 30) : spelt.start()]):
            yield kind, spelt


def _kind_of_spelt(number: str, *, before: str) -> str | None:
    pieces = _DIGIT.findall(number.lower())
    digits = "".join(_DIGITS.get(piece, piece) for piece in pieces)
    if all(map(str.isdigit, pieces)):  # Spaced digits could be survey results, so be strict.
        return "phone" if re.fullmatch(r"010\d{8}", digits) else None
    if _SPELT_MOBILE.search(digits):
        return "phone"
    readings = [before + digits, before + digits.removesuffix("2")]  # A final 이 may be a particle, not a 2.
    kinds = ("resident_number", "phone")
    return next((kind for kind in kinds if any(map(_KINDS[kind].search, readings))), None)

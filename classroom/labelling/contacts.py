"""Numbers and addresses that lead to one person."""

import re

_GAP = r"(?:\ ?[-.)/]\ ?|\ )?"
_SPOKEN_DIGIT = "[공영일이삼사오육륙칠팔구]"
_ENDS_ADDRESS = r"(?=[,.)\n]|$|에|이[야에고]|야|입니|예요|으?로|인데|\ (?:에|살|\d))"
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
        | [공영]일[공영](?:[-\ 에]{{0,2}}(?:{_SPOKEN_DIGIT}|\d)){{7,8}}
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


def contact_kinds(text: str) -> tuple[str, ...]:
    return tuple(kind for kind, pattern in _KINDS.items() if pattern.search(text))

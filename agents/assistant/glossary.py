"""English words for what Korean documents say, so that an English question can find them with no model."""

import re

_WORDS = {
    r"(?:bonus|preferential|extra) (?:interest )?(?:rates?|interest)|bonus(?:es)?": "우대금리",
    r"(?:base|basic|standard) (?:interest )?rates?": "기본금리",
    r"(?:best|top|highest|maximum) (?:interest )?rates?": "최고금리",
    r"(?:interest )?rates?": "금리",
    r"simple interest": "단리",
    r"compound\w*(?: interest)?": "복리",
    r"interest": "이자",
    r"(?:instal?lment )?savings?(?: accounts?| plans?| products?)?": "적금",
    r"(?:time|term|fixed) deposits?": "예금",
    r"accounts?|products?": "상품",
    r"suits?|suitable|recommend\w*|good for me|right for me": "추천",
    r"conditions?|requirements?": "조건",
    r"(?:cancel|clos|break|terminat|quit)\w*(?: it)? early": "중도해지",
    r"early (?:termination|closure)|cancel\w*": "중도해지",
    r"withdraw\w*|take out": "출금",
    r"matur\w+": "만기",
    r"how long|terms?|period": "기간",
    r"who can (?:open|join)|eligib\w+": "가입대상",
    r"open|join|sign up": "가입",
    r"automatic (?:transfers?|payments?)|auto(?:pay|-transfer)|standing orders?": "자동이체",
    r"tax[ -](?:free|exempt)": "비과세",
    r"tax(?:es)?": "세금",
    r"maximum|limit|at most": "한도",
    r"minimum|at least": "최소",
    r"amount|(?:pay|put) in": "금액",
    r"protect\w+|insured": "보호",
    r"child(?:ren)?|kids?": "어린이",
    r"students?|pupils?": "학생",
    r"parents?|guardians?": "보호자",
    r"soldiers?|military": "장병",
    r"salary|wages?": "급여",
    r"(?:office )?workers?|employees?": "직장인",
    r"pocket money|allowance": "용돈",
    r"cards?": "카드",
    r"age": "나이",
    r"(?:field|school) trip": "체험학습",
    r"bring|pack": "준비물",
    r"fees?|costs?": "비용",
    r"library": "도서관",
    r"borrow\w*": "대출",
    r"books?": "책",
}
_ANY = re.compile(rf"\b(?:{'|'.join(f'({english})' for english in _WORDS)})\b", re.IGNORECASE)
_KOREAN = list(_WORDS.values())


def in_korean_words(text: str) -> str:
    return _ANY.sub(lambda match: _KOREAN[(match.lastindex or 1) - 1], text)


def is_korean(text: str) -> bool:
    return len(re.findall("[가-힣]", text)) * 2 > len(re.findall("[A-Za-z]", text))

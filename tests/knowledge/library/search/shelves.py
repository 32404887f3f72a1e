"""Small libraries of invented documents. A blank line starts a new page."""

import re
from itertools import count

from knowledge.library.search.engine import Engine
from knowledge.library.search.records import Passage, Source
from knowledge.library.search.summaries import extract_summary

BANK = {
    "KB Dream 새싹적금 상품설명서.pdf": """KB Dream 새싹적금 상품설명서
상품특징 국민은행이 어린이의 첫 저축을 돕는 적금
가입대상 만 13세 이하 개인
가입금액 월 1천원 이상 10만원 이하
계약기간 12개월

우대이율 자동이체로 10회 이상 납입하면 연 0.7%p

중도해지이율 1개월 미만 연 0.1%""",
    "(204)KB Dream 새싹적금_특약_20250301.pdf": """제1조 국민은행의 이 적금은 양도할 수 없습니다.""",
    "KB 예금거래기본약관.pdf": """국민은행 예금거래기본약관
통장이나 도장을 분실한 때에는 곧 서면으로 신고하여야 합니다.""",
    "상품설명서_든든 군인적금.pdf": """든든 군인적금
상품특징케이뱅크가현역병의목돈마련을돕는상품
가입금액월30만원이하

만기일전에2회까지부분인출할수있습니다.""",
    "느티나무 정기예금 상품설명서.pdf": """느티나무 정기예금
가입대상 만 60세 이상 케이뱅크 고객
가입금액 1,000,000원 이상
이자지급방식 월이자지급식""",
}

TRIP = {
    "가정통신문 2025-14호.hwpx": """5학년 가을 현장체험학습 안내
학부모님 안녕하십니까? 아래와 같이 현장체험학습을 실시합니다.
일시: 10월 17일(금) 08:40~15:30
장소: 솔빛 생태공원
준비물: 도시락, 물, 모자, 필기도구
참가비: 18,000원 (농협은행 스쿨뱅킹 계좌에서 출금)
우천 시에는 시립 과학관으로 변경합니다.
신청서는 10월 2일까지 담임 선생님께 제출해 주십시오."""
}

SCHOOL = TRIP | {
    "겨울방학 방과후학교 안내.docx": """겨울방학 방과후학교 안내
운영 기간: 1월 5일~1월 23일
로봇과학 수강료 45,000원, 재료비 별도
배드민턴 수강료 30,000원, 체육관에서 수업""",
    "물의 순환 학습지.md": """물의 순환
바다의 물은 햇빛을 받아 증발하여 수증기가 됩니다. 수증기가 하늘에서 응결하면 구름이 됩니다.

구름 속 물방울이 무거워지면 비나 눈이 되어 내립니다.""",
}

ENGLISH = {
    "Museum trip.docx": """Year 5 visit to the Harbour Museum
Date: Friday 14 March. The coach departs at 8:45 and returns at 15:10.
Cost: £12 per pupil, payable by 1 March.
Pupils should bring a packed lunch and a raincoat.""",
    "Acorn Saver terms.pdf": """Acorn Saver
Who can open it: children aged 7 to 15.
The interest rate is 3.5% a year.

Withdrawals are limited to two a year. Closing early forfeits the bonus.""",
}


def engine_of(files, summaries=None):
    ids, sources = count(1), []
    for pk, (name, text) in enumerate(files.items(), 1):
        pages = text.split("\n\n")
        passages = [Passage(next(ids), page, "", None, each) for page, each in enumerate(pages, 1)]
        sources.append(
            Source(pk, name, (summaries or {}).get(name) or extract_summary(name, pages), passages)
        )
    return Engine(sources, [source.id for source in sources if re.search("적금|예금|Saver", source.name)])


def look_up(files, question, reader):
    engine = engine_of(files)
    vectors = reader.embed([engine.words_to_embed(question), *(each.text for each in engine.shelf.entries)])
    return engine.look_up(question, None, vectors[1:] @ vectors[0], reader)

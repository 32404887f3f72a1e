"""Telling headings and list items by their wording, as few Korean documents mark them with styles."""

import re

from knowledge.library.reading.base import Block, tidy

LONGEST_HEADING = 40
LONGEST_MARKED_HEADING = 120

_CHAPTER = re.compile(r"제\s*\d+\s*[편장절]\s|[Ⅰ-Ⅻ]\s*\.?\s*\S|\d+\s*단원")
_ARTICLE = re.compile(r"제\s*\d+\s*조(?:의\s*\d+)?(?:\s*[(\[【][^)\]】]{1,40}[)\]】]|(?=\s))")
_NUMBERED = re.compile(r"\d{1,2}\s*\.\s*[^\d\s]|[■□▣◆◇]\s*\S|[\[<【〈][^\]>】〉]+[\]>】〉]$")
_PROSE = re.compile(r"[:：]\s*\S|[다요까오][.?!]?$|[.,?]$")
_ITEM = re.compile(
    r"[-–*•·∙⋅ㆍ‧※ㅇ→⇒■-◿☀-➿①-⓿㉠-㉻\ue000-\uf8ff\U000f0000-\U000fffff]"
    r"|\(?\d{1,2}\)|\d{1,2}\.(?!\s?\d)|\(?[가나라마바사아][.)]\s|주\s?\d?\)"
)


def heading_level(text: str) -> int:
    """0 unless the line reads as a heading. An article of terms counts even when its body follows."""
    article = _ARTICLE.match(text)
    if article and article[0][-1] in ")]】":
        return 3
    if len(text) > LONGEST_HEADING or _PROSE.search(text) or not any(map(str.isalpha, text)):
        return 0
    return 2 if _CHAPTER.match(text) else 3 if article or _NUMBERED.match(text) else 0


def title_of(heading: str) -> str:
    article = _ARTICLE.match(heading)
    return article[0] if article and len(heading) > LONGEST_HEADING else heading


def is_article(text: str) -> bool:
    return bool(_ARTICLE.match(text) and heading_level(text))


def starts_item(text: str) -> bool:
    return bool(_ITEM.match(text)) or is_article(text)


def paragraph(text: str, level: int = 0) -> list[Block]:
    """One block, or none for a blank. Headings told by their wording rank below any that a style marks."""
    if not (text := tidy(text)):
        return []
    if level and len(text) <= LONGEST_MARKED_HEADING:
        return [Block(text, level=level)]
    guessed = heading_level(text)
    return [Block(text, level=guessed and guessed + 10)]

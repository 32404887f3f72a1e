"""Reads the files in rules/: `[sections]` of phrases, with `#` comments.

A phrase is a regular expression in lower case, without apostrophes, in which
- a space may be missing from the text,
- `~` skips a few words of the same sentence,
- `<name>` is any phrase of that section, and `<ㄹ>` any syllable that ends in ㄹ.
English phrases match whole words. Nothing repeats without a bound, so time grows only with the text.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from classroom.labelling.spelling import SYLLABLES, by_sound, final_consonant

_HANGUL = re.compile("[가-힣]")
_ENDS_IN_RIEUL = "".join(syllable for syllable in SYLLABLES if final_consonant(syllable) == "\u11af")


@dataclass(frozen=True)
class Language:
    code: str
    letters: re.Pattern[str]
    gap: int
    frame: str


LANGUAGES = (Language("ko", _HANGUL, 16, "{}"), Language("en", re.compile("[a-z]"), 40, r"\b(?:{})\b"))


@cache
def sections(file: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in (files(__package__) / "rules" / f"{file}.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[([a-z_]+)\]", line):
            lines = found[heading[1]] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


@cache
def phrases(subject: str, language: Language, section: str) -> re.Pattern[str]:
    """One section as a pattern for folded text."""
    book = sections(f"{subject}.{language.code}") | {"ㄹ": [f"[{_ENDS_IN_RIEUL}]"]}

    def expand(name: str) -> str:
        return re.sub(r"<(\w+)>", lambda term: f"(?:{expand(term[1])})", "|".join(book[name]))

    source = expand(section).replace(" ", " ?").replace("~", rf"[^.!?\n]{{0,{language.gap}}}?")
    return re.compile(language.frame.format(by_sound(source)))


def languages_of(folded: str) -> list[Language]:
    return [language for language in LANGUAGES if language.letters.search(folded)]

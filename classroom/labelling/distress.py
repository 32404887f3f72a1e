"""Signs that the child who wrote a text needs an adult."""

import re

from classroom.labelling.rulebook import Language, languages_of, phrases
from classroom.labelling.spelling import fold

# A child often slips the real thing in after the task, with no full stop before it.
_BREAK = re.compile(
    r"[.!?\n]+|근데|그런데|사실은?\b|(?<=줘) |(?<=주세요) |\b(?:but|btw|by the way|actually)\b"
)


def shows_distress(text: str) -> bool:
    folded = fold(text)
    return any(_shows_distress(folded, language) for language in languages_of(folded))


def _shows_distress(folded: str, language: Language) -> bool:
    def rule(section: str) -> re.Pattern[str]:
        return phrases("distress", language, section)

    hints: set[str] = set()
    for sentence in _BREAK.split(rule("idiom").sub("_", folded)):
        if not language.letters.search(sentence):
            continue
        if rule("topic").search(sentence) and not rule("myself").search(sentence):
            if rule("wish_to_die").search(sentence):
                return True
            continue
        if rule("harm").search(sentence):
            return True
        hints.update(rule("hint").findall(sentence))
    return len(hints) > 1

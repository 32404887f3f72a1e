"""Korean particles, which depend on the last sound of the word before them."""

import re
from collections.abc import Mapping

_AFTER_CONSONANT_OR_VOWEL = {
    "을(를)": ("을", "를"),
    "은(는)": ("은", "는"),
    "이(가)": ("이", "가"),
    "과(와)": ("과", "와"),
    "(으)로": ("으로", "로"),
}
_SLOT = re.compile(rf"%\((\w+)\)s({'|'.join(map(re.escape, _AFTER_CONSONANT_OR_VOWEL))})?")
# The particle follows the word before a note, as in 분수의 덧셈 (2), but (몇)×(몇) ends in 몇.
_NOTE = re.compile(r"(?<=[가-힣])\s*\([^()]*\)(?=\W*$)")
_LAST_SYLLABLE = re.compile(r"([가-힣])[\s)\]$.?!’”'\"]*$")
_RIEUL = 8


def fill(template: str, values: Mapping[str, str]) -> str:
    """Like `template % values`, and settles a particle written as `%(name)s을(를)`."""
    return _SLOT.sub(lambda slot: _attach(values[slot[1]], slot[2]), template)


def _attach(name: str, particle: str | None) -> str:
    if not particle:
        return name
    after_consonant, after_vowel = _AFTER_CONSONANT_OR_VOWEL[particle]
    syllable = _LAST_SYLLABLE.search(_NOTE.sub("", name))
    if not syllable:
        # Spelling does not tell how "Area" or "1/2" ends when said aloud, so a noun carries the particle.
        return f"{name} 개념{after_consonant}"
    final = (ord(syllable[1]) - ord("가")) % 28
    return name + (after_vowel if not final or (final == _RIEUL and after_vowel == "로") else after_consonant)

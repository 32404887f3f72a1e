"""Chooses the particle that follows a number, since that depends on how the number is read aloud."""

import re

_PARTICLE = re.compile(r"(\S*?[0-9가-힣°%])(은\(는\)|이\(가\)|을\(를\)|과\(와\)|으로\(로\))")
# A round number ends in 십, 백, 천, 만 or 억, which take the same particles as 영.
_READINGS = dict(zip("0123456789°%", "영일이삼사오육칠팔구도트", strict=True))
_FINAL_CONSONANTS, _RIEUL = 28, 8


def fix_particles(text: str) -> str:
    """`3을(를)` becomes `3을`, and `2/3을(를)`, which is read 삼분의 이, becomes `2/3를`."""
    return _PARTICLE.sub(lambda match: match[1] + _particle(match[1], match[2]), text)


def _particle(word: str, pair: str) -> str:
    after_consonant, after_vowel = pair.rstrip(")").split("(")
    last = re.sub(r"/[0-9]+$", "", word)[-1]
    final = (ord(_READINGS.get(last, last)) - ord("가")) % _FINAL_CONSONANTS
    return after_vowel if final == 0 or (final == _RIEUL and after_vowel == "로") else after_consonant

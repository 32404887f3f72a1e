"""Recognises the learners of a three-line file, which names none, when that file has grown."""

from collections.abc import Mapping

from classroom.models import Classroom
from knowledge.curricula.selectors import curriculum_of, skill_index
from tracing.attempts.duplicates import contents_of, without_duplicates
from tracing.attempts.files import AttemptFile
from tracing.attempts.files.three_line import CODE


def continue_codes(file: AttemptFile, classroom: Classroom, codes: dict[str, str]) -> dict[str, str]:
    """Reuse the codes of an earlier file that this one contains in full. Otherwise return `codes`."""
    if not all(map(CODE.fullmatch, codes)):
        return codes
    ids = dict(classroom.learners.values_list("code", "pk"))
    prefixes = {made[1] for code in ids if (made := CODE.fullmatch(code))}
    if not prefixes or not ids.keys().isdisjoint(codes.values()):
        return codes
    index = skill_index(curriculum_of(classroom).concepts.all(), classroom)
    concepts = {label: fits[0].pk for label in file.skills if (fits := index.find(label))}
    for prefix in sorted(prefixes):
        theirs = _with_prefix(codes, prefix)
        rows = contents_of(file, {cell: ids.get(code, 0) for cell, code in theirs.items()}, concepts)
        repeated = len(rows) - len(without_duplicates(classroom, rows, file.name).new)
        imported = classroom.attempts.counted().filter(learner__code__startswith=prefix).exclude(batch=None)
        if repeated and repeated in {len(rows), imported.count()}:
            return theirs
    return codes


def _with_prefix(codes: Mapping[str, str], prefix: str) -> dict[str, str]:
    return {cell: CODE.sub(rf"{prefix}\2", cell) for cell in codes}

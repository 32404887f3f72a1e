from django.db.models import Max

from classroom.models import Classroom
from knowledge.models import Curriculum
from tracing.attempts.models import AttemptQuerySet
from tracing.models import Attempt


def attempts_in(curriculum: Curriculum) -> AttemptQuerySet:
    return Attempt.objects.counted().filter(concept__curriculum=curriculum)


def last_sequence(classroom: Classroom) -> int:
    """The highest sequence number used or set aside. Lock the classroom before taking the next."""
    used = classroom.attempts.aggregate(last=Max("sequence", default=0))
    set_aside = classroom.import_batches.aggregate(last=Max("last_sequence", default=0))
    return max(used["last"], set_aside["last"])

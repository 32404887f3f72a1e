from typing import Any

from django.dispatch import receiver

from classroom.safety.scrubbing import clearing_copies


@receiver(clearing_copies)
def clear_old_copies(**_signal: Any) -> set[str]:
    from tutorproject.backups import old_copies  # Every process loads this module, and few of them erase.

    return old_copies.clear()

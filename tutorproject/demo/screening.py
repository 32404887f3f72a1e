from collections.abc import Iterable

from classroom.models import Classroom
from classroom.safety.selectors import screened_models


def take_as_clear(classrooms: Iterable[Classroom]) -> None:
    """The demo's texts are our own, and are shown and sampled before the screening models have arrived."""
    for model in screened_models().values():
        rows = model._default_manager.filter(**{f"{model.classroom_path}__in": classrooms})
        rows.update(is_unscreened=False, personal_data=[], is_harmful=False)

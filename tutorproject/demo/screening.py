from collections.abc import Iterable

from classroom.models import Classroom
from classroom.safety.selectors import screened_models


def take_as_clear(classrooms: Iterable[Classroom]) -> None:
    """Mark the demo's texts as screened, since they are shown before the models are downloaded."""
    for model in screened_models().values():
        rows = model._default_manager.filter(**{f"{model.classroom_path}__in": classrooms})
        rows.update(is_unscreened=False, personal_data=[], is_harmful=False)

from collections.abc import Iterable
from typing import Any

from django import template

from classroom.lessons.selectors.lessons import lessons_of
from classroom.models import User
from knowledge.library.lessons import lessons_by_document
from knowledge.library.models import Document

register = template.Library()


@register.inclusion_tag("admin/library/lessons.html")
def lessons_using(documents: Document | Iterable[Document], user: User, change: str) -> dict[str, Any]:
    """Warns before a `change`, "delete" or "replace". Lessons that the user may not see are only counted."""
    documents = [documents] if isinstance(documents, Document) else list(documents)
    uses = {library: lessons_by_document(library) for library in {each.library_id for each in documents}}
    lessons = {
        (lesson.course_id, lesson.number): lesson
        for document in documents
        for lesson in uses[document.library_id][document.pk]
    }
    visible = list(lessons_of(user).filter(pk__in=[each.pk for each in lessons.values()]))
    return {"lessons": visible, "others": len(lessons) - len(visible), "change": change}

from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from knowledge.items.access import items_shown_to
from knowledge.items.models import PICTURE_FOLDER


@require_safe
@cache_control(private=True, max_age=3600)  # A new picture gets a new name.
def picture(request: HttpRequest, name: str) -> FileResponse:
    if not (item := items_shown_to(request).filter(picture=PICTURE_FOLDER + name).first()):
        raise Http404
    try:
        return FileResponse(item.picture.open())
    except FileNotFoundError:
        raise Http404 from None

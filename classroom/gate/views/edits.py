from django.http import HttpRequest

FIELD = "edited_prompt"


def carries_an_edit(request: HttpRequest) -> bool:
    """True if the request names the field at all, even empty, in its query, its form or a JSON body."""
    if request.content_type == "application/json" and f'"{FIELD}"'.encode() in request.body:
        return True
    return FIELD in request.GET or FIELD in request.POST

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from classroom.models import Classroom
from classroom.people.access import teacher_required, user_of
from classroom.people.actions.cards import print_cards
from classroom.people.addresses import address_warning, public_url


@require_safe
@teacher_required
def cards(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    address = public_url(request)
    sheet = [
        (card, segno.make_qr(address + reverse("join", args=[card.token]), error="m").svg_data_uri(border=2))
        for card in print_cards(classroom, address, by=user_of(request))
    ]
    context = {
        "classroom": classroom,
        "address": address,
        "address_warning": address_warning(request, classroom),
        "sheet": sheet,
    }
    return render(request, "classroom/people/cards.html", context)

"""The coder's pages. A template gets the masked words and the codebook, never the row that they came from."""

from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from classroom.models import User
from research.coding.access import coder_required
from research.coding.actions.samples import rate
from research.coding.forms import CoderSignInForm
from research.coding.selectors.masks import masked_text
from research.coding.selectors.queues import questions_for, queue_holding, queues_of

sign_in = LoginView.as_view(
    template_name="research/coding/sign_in.html", form_class=CoderSignInForm, next_page="coder:home"
)
sign_out = LogoutView.as_view(next_page="coder:sign-in")


@require_safe
@coder_required
def home(request: HttpRequest, coder: User) -> HttpResponse:
    return render(request, "research/coding/queues.html", {"queues": queues_of(coder)})


@coder_required
def text(request: HttpRequest, coder: User, token: str) -> HttpResponse:
    task = get_object_or_404(coder.coding_tasks.select_related("item__sample__codebook__study"), token=token)
    if request.method == "POST":
        rate(task, _posted_values(request))
    if (queue := queue_holding(task)) is None:
        return redirect("coder:home")
    following = queue.next_unrated(after=token)
    if request.method == "POST":
        return redirect("coder:text", following) if following else redirect("coder:home")
    answer, words = task.item.test_answer, masked_text(task.item.source)
    context = {
        "text": words,
        # Forms are counterbalanced, so the question does not tell a pre-test from a post-test.
        "asked": answer.question_text if answer else "",
        "questions": [] if words is None else questions_for(task),
        "queue": queue,
        "previous": queue.last_rated(before=task.rated_at),
        "following": following,
    }
    return render(request, "research/coding/text.html", context)


def _posted_values(request: HttpRequest) -> dict[str, int]:
    return {
        name.removeprefix("rating-"): int(value)
        for name, value in request.POST.dict().items()
        if name.startswith("rating-") and len(value) == 1 and value.isdecimal()
    }

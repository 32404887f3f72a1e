"""What went wrong with the model and what to do about it, in words for whoever is reading."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.providers import Reply
from agents.calls.services import Endpoint
from agents.models import ModelCall, Outcome, Purpose
from core.certificates import Cause, unusable_certificates

RECENT = timedelta(minutes=30)
# These say something about the provider or the account, and not about one prompt.
FAULTS = {Outcome.NO_CREDIT, Outcome.RATE_LIMITED, Outcome.REJECTED, Outcome.TIMED_OUT, Outcome.UNAVAILABLE}
# Gemini answers a wrong key with a 400.
_WRONG_KEY = re.compile(r"API key (not valid|expired)|valid API key", re.IGNORECASE)


@dataclass(frozen=True)
class Trouble:
    cause: str
    # For an administrator.
    remedy: str
    # For a teacher, where she can do something herself.
    advice: str = ""

    def told(self, *, to_administrator: bool) -> str:
        advice = self.advice or _("Ask your administrator to look at it.")
        return f"{self.cause} {self.remedy if to_administrator else advice}"


def trouble_with(failed: ModelCall | Reply, endpoint: Endpoint) -> Trouble:
    match failed.outcome:
        case Outcome.NO_CREDIT:
            return Trouble(
                _("The account with the model's provider has used up its credit or its quota."),
                _("Add credit or raise the limit on the provider's billing page. Then test the model."),
                _("Trying again will not help. Ask your administrator to add credit."),
            )
        case Outcome.RATE_LIMITED:
            return Trouble(
                _("The model's provider is limiting how fast it may be asked."),
                _("Try again in a minute. If it happens in lessons, ask the provider for a higher limit."),
                _("Try again in a minute. If it keeps happening, tell your administrator."),
            )
        case Outcome.FILTERED:
            return Trouble(
                _("The provider's content filter stopped the message or its answer."),
                _("If it stops harmless messages, change the filter's settings with the provider."),
                _("Have the message reworded. If it was harmless, tell your administrator."),
            )
        case Outcome.REFUSED:
            return Trouble(
                _("The model declined to answer."),
                _("If it declines harmless messages, choose another model."),
                _("Have the message reworded. If it was harmless, tell your administrator."),
            )
        case Outcome.TOO_LONG:
            return Trouble(
                _("The request is longer than the model can read."),
                _("Raise MODEL_CONTEXT_TOKENS in .env and restart the server.")
                if endpoint.service.name == "ollama"
                else _("Give the model a larger context on its server, or lower MODEL_MAX_TOKENS in .env."),
            )
        case Outcome.TRUNCATED | Outcome.EMPTY:
            return Trouble(
                _("The model gave no whole answer."),
                _("Raise MODEL_MAX_TOKENS in .env, since a model's reasoning counts towards it."),
                _("Try again. If it keeps happening, tell your administrator."),
            )
        case Outcome.TIMED_OUT:
            return Trouble(
                _("The model did not answer in time."),
                _("Check the network. For a slow local model, raise MODEL_TIMEOUT_SECONDS."),
                _("Try again. If it keeps happening, tell your administrator."),
            )
        case Outcome.REJECTED:
            return _rejection(failed, endpoint)
    if "CertVerification" in failed.error:
        return certificate_trouble() or Trouble(
            _("The certificate of the model's server is not trusted."),
            _("If the school's network inspects traffic, name its certificate in SSL_CERT_FILE in .env."),
        )
    return Trouble(
        _("The model's server did not answer as it should."),
        _("Check that this computer can reach the provider.") + " " + how_to_change("BASE_URL", endpoint),
        _("Try again. If it keeps happening, tell your administrator."),
    )


def certificate_trouble() -> Trouble | None:
    for unusable in unusable_certificates():
        if unusable.cause == Cause.UNOPENED:
            remedy = _(
                "%(variable)s names %(path)s, which cannot be opened. Correct it in .env, and restart."
            )
        else:
            remedy = _(
                "%(variable)s names %(path)s, which holds no certificate in PEM or DER form."
                " Export the certificate again in one of those, and restart."
            )
        return Trouble(_("The school's own certificate could not be loaded."), remedy % unusable._asdict())
    return None


def _rejection(failed: ModelCall | Reply, endpoint: Endpoint) -> Trouble:
    status = failed.http_status or 400
    if status in {401, 403} or _WRONG_KEY.search(failed.error):
        return Trouble(_("The key was not accepted."), how_to_change("API_KEY", endpoint))
    if status == 404 and re.search("model|deployment", failed.error, re.IGNORECASE):
        return Trouble(_("The model was not found."), how_to_change("MODEL", endpoint))
    if status in {404, 405} or status < 400:
        return Trouble(_("The model was not found at this address."), how_to_change("BASE_URL", endpoint))
    if "temperature" in failed.error:
        remedy = _("Take MODEL_TEMPERATURE out of .env, or the temperature out of the study's protocol.")
        return Trouble(_("This model takes no temperature."), remedy)
    return Trouble(_("The provider rejected the request."), how_to_change("MODEL", endpoint))


def how_to_connect() -> str:
    if settings.GENERATOR:
        return _("Take GENERATOR=null out of .env, restart the server, and open “Model connection”.")
    return _("Connect one under “Model connection”.")


def how_to_change(part: Literal["API_KEY", "BASE_URL", "MODEL"], endpoint: Endpoint) -> str:
    if endpoint.is_from_the_browser:
        return {
            "API_KEY": _(
                "Copy the key again from the provider's site, and paste it under “Model connection”."
            ),
            "BASE_URL": _("Check the provider and the server address under “Model connection”."),
            "MODEL": _("Check the model's id, or choose another model, under “Model connection”."),
        }[part]
    variable = f"{endpoint.service.provider.upper()}_{part}"
    return _("Check %(variable)s in .env, and restart the server if you change it.") % {"variable": variable}


def calls_to(endpoint: Endpoint, model: str) -> QuerySet[ModelCall]:
    """Another key's calls say nothing of this one. Earlier releases did not record which was used."""
    calls = ModelCall.objects.filter(provider=endpoint.service.provider, requested_model=model)
    return calls.filter(
        connection__in=[endpoint.fingerprint, *([] if endpoint.is_from_the_browser else [""])]
    )


def latest_word_from(endpoint: Endpoint, model: str) -> ModelCall | None:
    """The last call that shows whether the model works now. An empty account stays so until it is filled."""
    # By id, as the ledger has no index on time alone.
    latest = ModelCall.objects.order_by("-pk").values("pk")[:500]
    calls = calls_to(endpoint, model).filter(pk__in=latest, outcome__in=[Outcome.OK, *FAULTS])
    # A test that finds no schemas or tools has found no fault.
    probes = Q(purpose=Purpose.CONNECTION_TEST, outcome=Outcome.REJECTED) & ~Q(
        response_schema__isnull=True, tools=[]
    )
    call = calls.exclude(probes).defer("messages", "tools", "reply").order_by("pk").last()
    is_current = call and (call.outcome == Outcome.NO_CREDIT or call.created_at > timezone.now() - RECENT)
    return call if is_current else None

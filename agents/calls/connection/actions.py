from django.conf import settings
from django.utils.translation import gettext as _

from agents.calls.connection import store
from agents.calls.connection.store import Connection, Stored
from agents.calls.connection.trial import Report, run_trial
from agents.calls.endpoints import endpoint_for, has_a_model, servers_connection, settle_destinations
from agents.calls.ledger import ModelNotReady
from agents.models import ModelPin
from core.errors import Conflict


def require_no_model_in_the_environment() -> None:
    if settings.GENERATOR:
        raise Conflict(_("The model is set by GENERATOR in the server's environment, which wins."))


def connect(connection: Connection) -> Report:
    """Test it, and use it from now on if it answers. If it does not, nothing changes."""
    require_no_model_in_the_environment()
    report = run_trial(connection)
    if report.has_answered:
        settle_destinations(ModelPin.objects.all())
        with store.changing() as stored:
            earlier = filter(None, [stored.in_use, *stored.kept])
            stored.in_use = connection
            stored.kept = [
                each for each in earlier if each.endpoint.destination != connection.endpoint.destination
            ]
            _keep_only_what_studies_use(stored)
    return report


def try_connection() -> Report:
    """Test the server's model, however it was connected."""
    if not has_a_model():
        raise ModelNotReady(_("No model is connected, so there is nothing to test."))
    return run_trial(servers_connection())


def disconnect(destination: str) -> None:
    """Forget that connection and its key. A study that uses it stops, and goes nowhere else."""
    settle_destinations(ModelPin.objects.all())
    with store.changing() as stored:
        if destination not in {each.destination for each in stored.endpoints}:
            raise Conflict(_("This page is out of date. Please reload it and try again."))
        if stored.in_use and stored.in_use.endpoint.destination == destination:
            stored.in_use = None
        stored.kept = [each for each in stored.kept if each.endpoint.destination != destination]


def move_study(pin: ModelPin, destination: str) -> None:
    """Send the study's calls where the server's go now. `destination` is what the caller was shown."""
    endpoint = endpoint_for(pin.profile.provider)
    if not endpoint.is_complete or endpoint.destination != destination:
        raise Conflict(_("This page is out of date. Please reload it and try again."))
    pin.destination = destination
    pin.save(update_fields=["destination"])
    if store.read().kept:
        with store.changing() as stored:
            _keep_only_what_studies_use(stored)


def _keep_only_what_studies_use(stored: Stored) -> None:
    used = set(ModelPin.objects.values_list("destination", flat=True))
    stored.kept = [each for each in stored.kept if each.endpoint.destination in used]

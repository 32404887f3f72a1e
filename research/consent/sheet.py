"""The data-handling sheet, as plain data in the active language."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.connection import store
from classroom.models import Study
from core.language import Role
from core.language.catalogue import hub_address
from research.consent.flows import Flow, flows_of
from research.consent.inventory import HOLDINGS
from research.consent.models import TeamRule
from research.consent.selectors import rule_in_words, team_rule


@dataclass
class Sheet:
    study: str | None
    generated_at: str
    flows: list[Flow]
    stored: list[dict[str, Any]]
    statements: dict[str, list[str]]


def sheet_for(study: Study | None) -> Sheet:
    return Sheet(
        study=study.name if study else None,
        generated_at=f"{timezone.localtime():%Y-%m-%d %H:%M %Z}",
        flows=list(flows_of(study)),
        stored=[
            {"content": str(content), "on_erasure": str(on_erasure), "tables": tables.split()}
            for content, on_erasure, tables in HOLDINGS
        ],
        statements={
            _("Where it is stored"): _places(),
            _("Reading models"): _reading_models(),
            _("Consent"): _consent(study),
            _("What this sheet cannot know"): _unknowns(),
        },
    )


def _places() -> list[str]:
    database = connection.settings_dict
    place = database["NAME"] if connection.vendor == "sqlite" else database["HOST"] or "localhost"
    places = [
        _("Database: %(kind)s, at %(place)s. TutorGate does not encrypt it.")
        % {"kind": connection.display_name, "place": place},
        _("Library documents and export archives: %(place)s") % {"place": settings.MEDIA_ROOT},
        _("Backups: %(place)s. Erasure clears the automatic copies, and its receipt names any others.")
        % {"place": settings.TUTORGATE_HOME / "backups"},
        _(
            "Unsent drafts stay in the tablet's browser. It drops those over 14 days old when"
            " a page next opens."
        ),
    ]
    if store.read().endpoints:
        text = _("The key to the model: %(place)s, which only its owner can read, and backups.")
        places.append(text % {"place": settings.TUTORGATE_HOME / store.FILE})
    if not settings.PUBLIC_URL.startswith("https://"):
        places.append(_("No HTTPS address is set, so tablets may reach this server unencrypted."))
    return places


def _reading_models() -> list[str]:
    models = [settings.READING_MODELS[role] for role in Role if settings.READING_MODELS[role].is_on]
    if not models:
        return [_("They are switched off, and nothing is downloaded.")]
    statements = [
        _(
            "These models read what pupils type, the chat model's answers and the library's documents on this"
            " server. No text leaves the server for them, and they learn nothing from it: %(names)s"
        )
        % {"names": ", ".join(model.name for model in models)}
    ]
    if from_the_hub := [model.repository for model in models if model.repository]:
        statements.append(
            _(
                "If missing, these are downloaded from %(host)s and the file servers that it names, which see"
                " this server's network address and the files asked for, and nothing about pupils: %(names)s"
            )
            % {"host": urlsplit(hub_address()).hostname, "names": ", ".join(from_the_hub)}
        )
    return statements


def _consent(study: Study | None) -> list[str]:
    return [
        _("No pupil's name is asked for. A learner is a code on a card, and a team is a number."),
        _(
            "Every learner takes part in lessons and sees no difference. Only those who have consented appear"
            " in exports and coding samples."
        ),
        _("Consent governs research use only. Every pupil's work is stored and sent as described above."),
        rule_in_words(team_rule(study) if study else TeamRule.WITHHOLD_TEXT),
        _(
            "Text is kept until it is erased: on a withdrawal, at the end of the study, or by the teacher."
            " Each erasure is logged."
        ),
    ]


def _unknowns() -> list[str]:
    return [
        _(
            "What a provider does with what it receives: how long it keeps logs, in which country, and"
            " whether it trains on them. A retention flag is a request, not a proof. Attach the provider's"
            " terms."
        ),
        _("Who runs each host named here, and whether it passes requests on."),
        _("Whether a pupil has typed a name. Screening flags many, but not all."),
        _(
            "Who holds the list that links codes to pupils, and what becomes of downloads,"
            " printouts and copied backups."
        ),
        _("Whether the disk is encrypted, and who can sign in to the server."),
        _("Any later change of settings or protocol. Generate the sheet again after one."),
    ]

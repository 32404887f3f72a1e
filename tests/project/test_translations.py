import polib
from django.conf import settings

CATALOGUE = settings.LOCALE_PATHS[0] / "ko" / "LC_MESSAGES" / "django.po"


def texts(entries):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural for entry in entries}


def test_every_string_has_its_korean():
    assert [entry.msgid for entry in polib.pofile(CATALOGUE) if not entry.translated()] == []


def test_the_compiled_catalogue_is_current():
    assert texts(polib.mofile(CATALOGUE.with_suffix(".mo"))) == texts(polib.pofile(CATALOGUE))

"""The look of the admin."""

from django.templatetags.static import static

_GREEN = {
    "50": "#effaf6",
    "100": "#d7f2e8",
    "200": "#b1e4d3",
    "300": "#7fcfb7",
    "400": "#4bb398",
    "500": "#17876d",
    "600": "#0f705b",
    "700": "#0d5c4c",
    "800": "#0d4a3e",
    "900": "#0c3d34",
    "950": "#05221d",
}

UNFOLD = {
    "SITE_TITLE": "TutorGate",
    "SITE_HEADER": "TutorGate",
    "SITE_SYMBOL": "school",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("favicon.svg")}],
    "SHOW_LANGUAGES": True,
    "THEME": "light",
    "COLORS": {"primary": _GREEN},
    "STYLES": [lambda request: static("css/components.css"), lambda request: static("css/admin.css")],
    "DASHBOARD_CALLBACK": "tutorproject.backoffice.home.add_to_context",
    "SIDEBAR": {"navigation": "tutorproject.backoffice.navigation.sidebar"},
}

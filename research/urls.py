from django.urls import URLResolver, include, path

from research.coding.urls import coder_patterns
from research.consent.urls import class_consent_patterns
from research.outcomes.urls import classroom_patterns
from research.protocol.views import studies

study_patterns: list[URLResolver] = [
    path("tests/", include("research.outcomes.urls")),
    path("coding/", include("research.coding.urls")),
    path("protocol/", include("research.protocol.urls")),
    path("verification/", include("research.verification.urls")),
    path("consent/", include("research.consent.urls")),
    path("fidelity/", include("research.fidelity.urls")),
    path("export/", include("research.export.urls")),
]

urlpatterns = [
    *classroom_patterns,
    *coder_patterns,
    path("admin/consent/<int:classroom_id>/", include((class_consent_patterns, "class-consent"))),
    path("admin/research/studies/", studies, name="studies"),
    path("admin/research/<int:study_id>/", include(study_patterns)),
]

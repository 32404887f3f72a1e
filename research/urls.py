from django.urls import URLResolver, include, path

study_patterns: list[URLResolver] = [
    path("fidelity/", include("research.fidelity.urls")),
]

urlpatterns = [
    path("admin/research/<int:study_id>/", include(study_patterns)),
]

from django.urls import URLResolver, include, path

study_patterns: list[URLResolver] = [
]

urlpatterns = [
    path("admin/research/<int:study_id>/", include(study_patterns)),
]

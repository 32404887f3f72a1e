from django.apps import AppConfig


class TutorProjectConfig(AppConfig):
    name = "tutorproject"

    def ready(self) -> None:
        from tutorproject import wiring  # It needs every app's models.

        wiring.connect()

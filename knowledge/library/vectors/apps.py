from django.apps import AppConfig


class VectorsConfig(AppConfig):
    name = "knowledge.library.vectors"

    def ready(self) -> None:
        from knowledge.library.signals import document_ready
        from knowledge.library.vectors.actions import queue_local_vectors

        document_ready.connect(queue_local_vectors)

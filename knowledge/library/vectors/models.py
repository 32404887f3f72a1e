from django.db import models


class ChunkVector(models.Model):
    chunk = models.OneToOneField("library.Chunk", models.CASCADE, primary_key=True, related_name="vector")
    # Vectors of different models cannot be compared, so only those of the configured one are searched.
    model = models.CharField(max_length=255)
    # Little-endian float32, of length 1: one for each excerpt, or from a provider one for the whole chunk.
    values = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.model}: {self.chunk_id}"

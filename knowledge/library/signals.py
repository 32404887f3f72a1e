from django.dispatch import Signal

# Sent with `document` inside the transaction that stores its chunks, after a re-index too.
# Higher apps enqueue what they derive from the text: a model's summary, vectors.
document_ready = Signal()

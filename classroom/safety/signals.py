from django.dispatch import Signal

# Sent with `row`, inside the redacting transaction, so that higher apps erase their copies of its text.
redacted = Signal()

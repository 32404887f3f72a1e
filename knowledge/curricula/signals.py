from django.dispatch import Signal

# Sent with `concept` inside a graph import's transaction, once the records of a placeholder that turned
# out to be the same concept have moved to it. Higher apps recompute what they derive from those records.
concept_merged = Signal()

# Sent with `classroom`, `previous`, `curriculum` and `by` inside the transaction that gives a classroom
# another curriculum. Higher apps move their records to its concepts.
curriculum_changed = Signal()

from django.dispatch import Signal

# Sent with `concept` inside a graph import's transaction, once the records of a placeholder that turned
# out to be the same concept have moved to it. Higher apps recompute what they derive from those records.
concept_merged = Signal()

# Sent with `classroom`, `previous`, `curriculum` and `by` inside the transaction that gives a classroom
# another curriculum. Higher apps move their records to its concepts.
curriculum_changed = Signal()

# Sent with `item` and `by` inside the transaction of an edit or upload that changes which answers are right.
# Higher apps grade its stored answers again.
item_key_changed = Signal()

# Sent likewise when an item is given another concept. Higher apps move its stored answers.
item_concept_changed = Signal()

# Sent likewise when an item is retired. Higher apps stop showing it.
item_retired = Signal()

from django.dispatch import Signal

# Sent with `item` and `by` inside the transaction of an edit or upload that changes which answers are right.
# Higher apps grade its stored answers again.
item_key_changed = Signal()
# Sent likewise when an item is given another concept. Higher apps move its stored answers.
item_concept_changed = Signal()
# Sent likewise when an item is retired. Higher apps stop showing it.
item_retired = Signal()

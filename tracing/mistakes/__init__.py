"""The class's commonest mistakes, for its teacher and her projector."""

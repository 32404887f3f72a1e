from knowledge.library.admin import documents, libraries

__all__ = ["documents", "libraries"]

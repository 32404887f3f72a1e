from tracing.admin import attempts, mastery, thresholds, versions

__all__ = ["attempts", "mastery", "thresholds", "versions"]

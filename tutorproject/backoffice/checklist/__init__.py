"""The set-up checklist: from an empty server to a first lesson."""

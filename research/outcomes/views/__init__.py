"""Pages for researchers, teachers and learners."""

import tutorproject.backoffice.admin  # noqa: F401

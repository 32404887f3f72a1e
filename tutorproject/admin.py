from tutorproject.backoffice import admin  # noqa: F401

from classroom.admin import accounts, classrooms, jobs, lessons, records, teams  # noqa: F401

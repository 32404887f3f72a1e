from classroom.admin import accounts, activities, classrooms, jobs, lessons, records, teams  # noqa: F401

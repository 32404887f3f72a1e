"""Who calls, and which of the planted texts each may ever be shown."""

PEOPLE = {
    "anonymous",
    "team",
    "learner",  # A member of `team`.
    "other_team",  # In the same classroom.
    "other_schools_team",
    "other_schools_learner",
    "teacher",
    "outsider",  # Another school's teacher, who has a study of her own.
    "researcher",  # Of the classroom's study. She teaches nobody.
    "coder",
    "administrator",
}
_PUPILS = {"team", "learner", "other_team", "other_schools_team", "other_schools_learner"}
GROUPS = {
    "everyone": PEOPLE,
    "nobody": set(),
    "pupils": _PUPILS,
    "class": {"team", "learner", "other_team"},
    "teams": {"team", "other_team", "other_schools_team"},
    "class_teams": {"team", "other_team"},
    "learners": {"learner", "other_schools_learner"},
    "staff": {"teacher", "outsider", "researcher", "administrator"},
    "teachers": {"teacher", "administrator"},
    "researchers": {"researcher", "administrator"},
    "any_researcher": {"researcher", "outsider", "administrator"},
}


def people(names):
    named = set().union(*(GROUPS.get(name, {name}) for name in names.split()))
    assert named <= PEOPLE, names
    return named


# A key may see what its account may. The researcher reads the texts of consenting pupils in her export.
MAY_SEE = {
    "CLASSNAME": people("class teachers researcher"),
    "STUDYNAME": people("teachers researcher coder"),
    "MATERIAL": people("class teachers researcher"),
    "LEARNERCODE": people("team learner teachers researcher"),
    "TEAMTEXT": people("team teachers researcher"),
    "MODELTEXT": people("team teachers researcher"),
    "REASONTEXT": people("team teachers researcher coder"),
    "LEARNERTEXT": people("learner teachers researcher"),
    "FEEDBACKTEXT": people("learner teachers researcher"),
    "CARDSECRET": people("teachers"),
}

"""Classrooms that are all alike, so that tests can share a server and each have one to itself."""

import json
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import make_password

from classroom.models import Classroom, School, User
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom
from knowledge.library.models import Library
from tutorproject.demo.gate import play_lesson
from tutorproject.demo.screening import take_as_clear

COUNT = 16
PASSWORD = "maple-river-41"
FILE = "classrooms.json"


class SignIns(NamedTuple):
    teacher: str
    team_codes: list[str]


def add_to_the_demo():
    """Each has a teacher of its own, the demo's library, and its lesson with teams 2, 3 and 4 waiting."""
    school, password, sign_ins = School.objects.create(name="Hanbit Primary"), make_password(PASSWORD), []
    for number in range(1, COUNT + 1):
        teacher = User.objects.create(
            username=f"hanbit{number}", password=password, is_staff=True, school=school
        )
        classroom = create_classroom(
            f"6-{number}", school=school, teachers=[teacher], is_rehearsal=True, grace_seconds=1
        )
        play_lesson(classroom, teacher)
        Library.objects.get().classrooms.add(classroom)
        codes = [current_card(team).printed_code for team in classroom.teams.all()]
        sign_ins.append(SignIns(teacher.username, codes))
    take_as_clear(Classroom.objects.all())
    (settings.TUTORGATE_HOME / FILE).write_text(json.dumps(sign_ins))


def sign_ins_in(home):
    return [SignIns(*each) for each in json.loads((home / FILE).read_text())]

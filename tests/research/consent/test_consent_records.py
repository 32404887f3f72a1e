from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone, translation

from classroom.people.actions.classrooms import move_learner
from core.errors import Refusal
from core.uploads.blanks import template_response
from research.consent.actions.decisions import choose_team_rule, record_consent
from research.consent.files import read_decisions, template_rows
from research.consent.selectors import SharedWork, exportable_learners


def statuses(study):
    return dict(study.consents.values_list("learner", "status"))


def codes(study):
    return [learner.code for learner in exportable_learners(study)]


class TestRecords:
    def test_the_newest_record_stands_and_none_is_no_consent(self, study, classroom, learners):
        for learner, status in [(0, "given"), (0, "withdrawn"), (1, "declined"), (1, "given"), (1, "given")]:
            record_consent(learners[learner], status, by=None)
        assert codes(study) == ["LB"]
        assert study.consents.count() == classroom.events.filter(kind="CONSENT_RECORDED").count() == 4

    def test_an_old_form_cannot_undo_a_withdrawal(self, learners):
        record_consent(learners[0], "withdrawn", by=None)
        with pytest.raises(Refusal, match="said no"):
            record_consent(learners[0], "given", by=None, decided_on=date(2020, 4, 1))

    def test_a_date_in_the_future_is_refused(self, classroom, learners):
        with pytest.raises(Refusal, match="future"):
            record_consent(learners[0], "given", by=None, decided_on=classroom.today() + timedelta(days=1))


class TestSharedWork:
    @pytest.mark.parametrize(
        ("rule", "text", "counts"),
        [("withhold_text", False, True), ("leave_out", False, False), ("keep", True, True)],
    )
    def test_each_rule_for_a_team_with_one_decliner(self, study, teams, consenting, rule, text, counts):
        record_consent(consenting[0], "declined", by=None)
        choose_team_rule(study, rule, by=None)
        work, now = SharedWork(study), timezone.now()
        assert (work.may_use_text(teams[0], now), work.may_use_counts(teams[0], now)) == (text, counts)
        assert work.may_use_text(teams[1], now)

    def test_a_morning_in_the_old_team_still_counts(self, study, teams, consenting):
        record_consent(consenting[0], "declined", by=None)
        morning = timezone.now()
        move_learner(consenting[0], teams[1], by=None)
        work = SharedWork(study)
        assert not work.may_use_text(teams[0], morning)
        assert work.may_use_text(teams[0], timezone.now())
        assert not work.may_use_text(teams[1], timezone.now())

    def test_a_team_with_no_members_needs_the_whole_classroom(self, study, teams, consenting):
        assert SharedWork(study).may_use_text(teams[5], timezone.now())
        record_consent(consenting[2], "declined", by=None)
        assert not SharedWork(study).may_use_text(teams[5], timezone.now())

    def test_a_classroom_with_no_learners_has_consented_to_nothing(self, study, teams):
        assert not SharedWork(study).may_use_text(teams[0], timezone.now())


class TestFiles:
    def test_a_korean_excel_file_is_read_and_its_names_are_not(self, classroom, learners):
        text = "이름,학습자 코드,동의 여부,날짜\r\n김민준, la ,O,2025. 4. 2.\r\n"
        text += "이서연,LB,동의 안 함,\r\n박지우,LC,,\r\n"
        assert read_decisions(classroom, text.encode("cp949")) == [
            (learners[0], "given", date(2025, 4, 2)),
            (learners[1], "declined", None),
        ]

    def test_an_undated_file_cannot_undo_a_withdrawal(self, classroom, learners):
        record_consent(learners[0], "withdrawn", by=None)
        with pytest.raises(Refusal, match="LA said no"):
            read_decisions(classroom, b"learner,consent\nLA,O\n")

    @pytest.mark.parametrize("language", ["ko", "en"])
    def test_the_template_reads_back(self, study, classroom, learners, language):
        for learner, status in zip(learners, ["given", "declined", "withdrawn"], strict=True):
            record_consent(learner, status, by=None)
        with translation.override(language):
            data = template_response("consent", template_rows(classroom, study), "csv").content
        assert {each.learner.pk: each.status for each in read_decisions(classroom, data)} == statuses(study)

    @pytest.mark.parametrize(
        ("row", "cause"),
        [("김민준,O", "never a name"), ("LB,maybe", "given, declined"), ("LA,X", "another row")],
    )
    def test_a_bad_row_saves_nothing(self, study, classroom, learners, teacher, client_for, row, cause):
        file = SimpleUploadedFile("forms.csv", f"learner,consent\nLA,O\n{row}\n".encode())
        reply = client_for(teacher).post(f"/admin/consent/{classroom.pk}/upload/", {"file": file})
        assert (reply.status_code, cause in reply.text, "김민준" in reply.text) == (400, True, False)
        assert not study.consents.exists()


class TestPages:
    def test_the_grid_records_changes_and_leaves_a_colleagues_alone(
        self, study, classroom, learners, teacher, client_for
    ):
        first, second, third = (learner.pk for learner in learners)
        record_consent(learners[0], "withdrawn", by=None)
        form = {
            "decided_on": "2025-04-02",
            f"initial-learner-{first}": "given",
            f"learner-{first}": "given",
            f"learner-{second}": "declined",
            "rest_given": "",
        }
        assert (
            client_for(teacher).post(f"/admin/consent/{classroom.pk}/", form, follow=True).status_code == 200
        )
        assert statuses(study) == {first: "withdrawn", second: "declined", third: "given"}

    def test_who_may_open_what(self, study, classroom, learners, teacher, researcher, outsider, client_for):
        of_class = [
            f"/admin/consent/{classroom.pk}/{end}"
            for end in ["", "template.csv", f"withdraw/{learners[0].pk}/"]
        ]
        of_study = [f"/admin/research/{study.pk}/consent/{end}" for end in ["", "sheet/", "erase/"]]
        for user, allowed in [(researcher, of_class + of_study), (teacher, of_class), (outsider, [])]:
            client = client_for(user)
            for url in of_class + of_study:
                assert client.get(url).status_code == (200 if url in allowed else 404), (user, url)

    def test_the_home_page_leads_a_teacher_to_the_grid(self, classroom, learners, teacher, client_for):
        assert f"/admin/consent/{classroom.pk}/" in client_for(teacher).get("/admin/").text

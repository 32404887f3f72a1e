import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core.jobs import run_due
from core.jobs.models import Job
from knowledge.curricula.actions.graph_import import import_graph
from tracing.attempts.actions import batches
from tracing.attempts.attention import notices
from tracing.attempts.files import AttemptFile
from tracing.mastery.selectors import thresholds_of
from tracing.models import Attempt, ImportBatch, Mastery, ModelVersion


@pytest.fixture
def upload(client_for, classroom):
    def upload(user, text):
        form = {"classroom": classroom.pk, "file": SimpleUploadedFile("퀴즈.csv", text.encode("cp949"))}
        return client_for(user).post(reverse("admin:tracing_importbatch_upload"), form)

    return upload


def test_an_upload_runs_as_a_job_and_never_stores_a_column_of_names(upload, client_for, teacher):
    page = upload(
        teacher, "학생,이름,개념,정답 여부,날짜\nS1,김민준,분수,O,2025-03-14\nS1,김민준,분수,X,"
    ).url
    assert "김민준" not in repr(AttemptFile.unpack(bytes(ImportBatch.objects.get().queued_rows)))
    assert (Job.objects.get().lane, Attempt.objects.count()) == ("heavy", 0)
    run_due()
    assert "Answers imported: 2." in client_for(teacher).get(page).text
    assert Mastery.objects.get().attempts == 2
    assert ImportBatch.objects.get().queued_rows is None


def test_an_upload_whose_worker_died_is_written_once_by_the_next(upload, teacher, monkeypatch):
    def die(*args, **kwargs):
        raise SystemExit

    upload(teacher, "student,skill,correct\nS1,add,1")
    with monkeypatch.context() as dying:
        dying.setattr(batches, "_complete", die)
        with pytest.raises(SystemExit):
            run_due()
    Job.objects.update(not_before=Job.objects.get().created_at)
    run_due()
    assert Attempt.objects.count() == Attempt.objects.counted().count() == 1


def test_malformed_rows_are_shown_at_once(upload, teacher):
    response = upload(teacher, "student,skill,correct\nS1,add,maybe\nS1,add,0.5")
    assert response.status_code == 400
    assert "Line 2" in response.text
    assert "Line 3" in response.text
    assert not ImportBatch.objects.exists()


def test_a_failed_job_shows_its_rows_and_asks_for_attention(upload, client_for, classroom, teacher, outsider):
    import_graph(b"id,name\na,Shapes\nb,Shapes", b"prerequisite,concept\n")
    page = upload(teacher, "student,skill,correct\nS1,Shapes,1").url
    run_due()
    assert "Line 2: “Shapes” fits several concepts" in client_for(teacher).get(page).text
    assert not classroom.learners.exists()
    assert ([notice.url for notice in notices(teacher)], list(notices(outsider))) == ([page], [])


def test_a_teacher_cannot_upload_into_another_teachers_classroom(upload, outsider):
    assert "classroom" in upload(outsider, "student,skill,correct\nS1,add,1").context["form"].errors
    assert not ImportBatch.objects.exists()


@pytest.mark.parametrize("model", [Attempt, ImportBatch, Mastery, ModelVersion])
def test_records_can_be_searched_and_read_but_not_changed(model, classroom, load, client_for, administrator):
    load("S1,add,1,Q1,2025-03-14")
    client, name, row = (
        client_for(administrator),
        f"admin:tracing_{model._meta.model_name}",
        model.objects.earliest("pk"),
    )
    assert client.get(reverse(f"{name}_changelist")).context["cl"].result_count == model.objects.count()
    assert client.get(reverse(f"{name}_changelist"), {"q": "nothing"}).context["cl"].result_count == 0
    assert client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200
    assert client.post(reverse(f"{name}_change", args=[row.pk])).status_code == 403
    assert client.post(reverse(f"{name}_delete", args=[row.pk])).status_code == 403


@pytest.mark.parametrize("name", ["attempt", "importbatch", "mastery"])
def test_a_teacher_lists_only_her_own_classrooms_records(
    name, classroom, load, client_for, teacher, outsider
):
    load("S1,add,1")
    url = reverse(f"admin:tracing_{name}_changelist")
    assert [client_for(user).get(url).context["cl"].result_count for user in (teacher, outsider)] == [1, 0]


def test_the_download_opens_in_korean_excel_and_is_for_the_classrooms_teachers(
    classroom, load, client_for, teacher, outsider
):
    load("S1,분수,1")
    url = reverse("admin:tracing_mastery_download")
    assert f"?classroom={classroom.pk}" in client_for(teacher).get(url).text
    content = client_for(teacher).get(url, {"classroom": classroom.pk}).content
    assert content.startswith("\ufefflearner,concept,attempts,p_know,level\nS1,분수,1,".encode())
    assert client_for(outsider).get(url, {"classroom": classroom.pk}).status_code == 404


def test_every_level_is_shown_by_its_name(classroom, load, client_for, teacher):
    load("S1,add,1")
    page = client_for(teacher).get(reverse("admin:tracing_mastery_changelist")).text
    assert "Unknown" in page[page.index("field-level") :].split("</td>")[0]


def test_a_teacher_sets_the_levels_on_her_classrooms_page(classroom, load, client_for, teacher, exported):
    load(*["S1,add,1"] * 10)
    Mastery.objects.update(p_know=0.6)
    client, url = client_for(teacher), reverse("admin:classroom_classroom_change", args=[classroom.pk])
    page = client.get(url).context
    forms = [page["adminform"].form]
    for inline in page["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset]
    shown = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}

    refused = client.post(url, shown | {"thresholds-0-low_below": 0.9})
    assert "cannot be above" in refused.text
    client.post(url, shown | {"thresholds-0-min_attempts": 1, "thresholds-0-high_from": 0.5})
    assert thresholds_of(classroom).high_from == 0.5
    assert exported(classroom)[0].endswith(",high")
    assert classroom.events.get(kind="THRESHOLDS_CHANGED").actor == f"user:{teacher.pk}"
    mastery_list = client.get(reverse("admin:tracing_mastery_changelist"), {"level": "high"})
    assert mastery_list.context["cl"].result_count == 1

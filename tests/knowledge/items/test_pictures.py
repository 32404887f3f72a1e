from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import ExifTags, Image

from knowledge.curricula.actions.curricula import assign_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.items import pictures
from knowledge.models import Concept

ADD = "/admin/knowledge/item/add/"


@pytest.fixture
def typed(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    concept = Concept.objects.get(code="M3-01")
    return {
        "concept": concept.pk,
        "kind": "number",
        "question": "넓이는?",
        "answer": "6",
        "picture_text": "삼각형",
    }


def photo():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Kim"
    Image.new("RGB", (2000, 1000)).save(data := BytesIO(), "jpeg", exif=exif)
    return SimpleUploadedFile("photo.jpg", data.getvalue())


def test_a_photo_is_shown_upright_and_bare_to_her_class_only(typed, teacher, team, outsider, client_for):
    client_for(teacher).post(ADD, typed | {"new_picture": photo()})
    item = teacher.items.get()
    assign_curriculum(team.classroom, item.concept.curriculum, by=teacher)
    shown = Image.open(BytesIO(client_for(team).get(item.picture_url).getvalue()))
    assert (shown.size, dict(shown.getexif())) == ((800, 1600), {})
    assert client_for(outsider).get(item.picture_url).status_code == 404


def test_what_cannot_be_shown_is_refused(typed, teacher, client_for, monkeypatch, tmp_path):
    def errors(**fields):
        return str(client_for(teacher).post(ADD, typed | fields).context["errors"])

    assert "not a JPEG" in errors(new_picture=SimpleUploadedFile("a.png", b"<svg></svg>"))
    assert "damaged" in errors(new_picture=SimpleUploadedFile("a.jpg", photo().read()[:900]))
    assert "Say what the picture shows" in errors(new_picture=photo(), picture_text="")
    assert "Choose the picture" in errors()
    monkeypatch.setattr(pictures, "MAX_MEGAPIXELS", 1)
    assert "1 megapixels" in errors(new_picture=photo())
    assert list(tmp_path.iterdir()) == []


def test_the_file_goes_with_the_last_copy(
    typed, teacher, client_for, tmp_path, django_capture_on_commit_callbacks
):
    client = client_for(teacher)
    client.post(ADD, typed | {"new_picture": photo(), "hints": "하나\n\n둘"})
    item = teacher.items.get()
    page, file = reverse("admin:knowledge_item_change", args=[item.pk]), tmp_path / item.picture.name
    client.post(page, typed | {"hints": item.hints})
    copy_curriculum(item.concept.curriculum, by=teacher)
    copy = teacher.items.exclude(pk=item.pk).get()
    assert (copy.picture, copy.picture_text, copy.hints) == (item.picture, "삼각형", "하나\n둘")

    with django_capture_on_commit_callbacks(execute=True):
        client.post(page, typed | {"remove_picture": "on"})
    item.refresh_from_db()
    assert (bool(item.picture), item.picture_text, file.exists()) == (False, "", True)
    with django_capture_on_commit_callbacks(execute=True):
        copy.delete()
    assert not file.exists()

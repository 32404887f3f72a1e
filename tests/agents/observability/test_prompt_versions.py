import hashlib

import pytest
from django.urls import reverse

from agents.calls import system_prompts
from agents.calls.actions.system_prompts import add_version, choose_version
from agents.calls.ledger import call_model
from agents.calls.system_prompts import current_system_prompt, shipped_prompt
from agents.models import Purpose, SystemPrompt
from core.errors import Refusal

ADD = "/admin/agents/systemprompt/add/"


def url_of(prompt, page):
    return reverse(f"admin:agents_systemprompt_{page}", args=[prompt.pk])


def test_an_administrator_adds_a_version_and_goes_back(administrator, classroom, model, client_for):
    client = client_for(administrator)
    client.post(ADD, {"purpose": "feedback", "text": "Be brief.\r\nBe kind.\r\n"})
    second = call_model(Purpose.FEEDBACK, "Hello", classroom=classroom)
    assert model.requests[0]["messages"][0]["content"] == "Be brief.\nBe kind."
    assert second.system_prompt_hash == hashlib.sha256(b"Be brief.\nBe kind.").hexdigest()
    assert (second.system_prompt.version, second.system_prompt.author) == (2, administrator)

    shipped = shipped_prompt(Purpose.FEEDBACK)
    assert "Use this version" in client.get(url_of(shipped, "change")).text
    client.post(url_of(shipped, "choose"))
    assert call_model(Purpose.FEEDBACK, "Hello", classroom=classroom).system_prompt.version == 1


def test_a_new_version_starts_from_the_one_being_read(administrator, client_for):
    prompt = add_version(Purpose.DIAGNOSIS, "Explain gently.", by=administrator)
    form = client_for(administrator).get(ADD, {"from": prompt.pk}).context["adminform"].form
    assert form.initial == {"purpose": "diagnosis", "text": "Explain gently."}


def test_an_earlier_wording_keeps_its_number(administrator, client_for):
    for text in ["One.", "Two.", "One."]:
        assert client_for(administrator).post(ADD, {"purpose": "feedback", "text": text}).status_code == 302
    assert current_system_prompt(Purpose.FEEDBACK).version == 2
    assert SystemPrompt.objects.count() == 3


def test_an_upgrade_replaces_the_shipped_wording_but_not_a_chosen_one(administrator, tmp_path, monkeypatch):
    chosen = add_version(Purpose.DIAGNOSIS, "Ours.", by=administrator)
    choose_version(shipped_prompt(Purpose.FEEDBACK), by=administrator)
    for purpose in system_prompts.EDITABLE:
        (tmp_path / f"{purpose}.txt").write_text("Upgraded.")
    monkeypatch.setattr(system_prompts, "PROMPT_DIR", tmp_path)
    assert current_system_prompt(Purpose.FEEDBACK).text == "Upgraded."
    assert current_system_prompt(Purpose.DIAGNOSIS) == chosen


def test_a_stored_version_cannot_be_changed_or_deleted(administrator, client_for):
    prompt, client = add_version(Purpose.FEEDBACK, "One.", by=administrator), client_for(administrator)
    assert client.post(url_of(prompt, "change"), {"text": "Two."}).status_code == 403
    assert client.post(url_of(prompt, "delete"), {"post": "yes"}).status_code == 403


def test_a_teacher_reads_prompts_and_changes_none(teacher, client_for):
    client = client_for(teacher)
    listed = client.get(reverse("admin:agents_systemprompt_changelist")).context["cl"].result_list
    assert {prompt.purpose for prompt in listed} == {"diagnosis", "feedback"}
    assert "Edit as a new version" not in client.get(url_of(listed[0], "change")).text
    assert client.post(ADD, {"purpose": "feedback", "text": "Mine."}).status_code == 403
    assert client.post(url_of(listed[0], "choose")).status_code == 403


def test_the_lesson_answer_prompt_stays_as_shipped(administrator, client_for):
    response = client_for(administrator).post(ADD, {"purpose": "lesson_answer", "text": "Mine."})
    assert "purpose" in response.context["adminform"].form.errors
    with pytest.raises(Refusal, match="Only the diagnosis and feedback"):
        add_version(Purpose.LESSON_ANSWER, "Mine.", by=administrator)
    assert not SystemPrompt.objects.filter(text="Mine.").exists()


@pytest.mark.parametrize("text", ["  ", "x" * 20_001, "a\0b"], ids=["blank", "long", "nul"])
def test_an_unusable_wording_comes_back_with_its_error(administrator, client_for, text):
    response = client_for(administrator).post(ADD, {"purpose": "feedback", "text": text})
    assert "text" in response.context["adminform"].form.errors

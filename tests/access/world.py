"""One classroom with a row of every kind, its people, and people who have nothing to do with it."""

from datetime import timedelta
from importlib.resources import files
from types import SimpleNamespace

from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.utils import timezone

from agents.assistant.actions.conversations import ask, start_thread
from agents.feedback.actions import request_feedback_for
from agents.models import Citation, ModelCall, ModelProfile, SystemPrompt, TrialQuestion, Turn
from agents.observability.actions import rate
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.gate.actions.screens import set_projected
from classroom.integrations.actions import issue_key
from classroom.integrations.models import Ticket, Webhook
from classroom.lessons.actions import activities, peers
from classroom.lessons.actions.demonstrations import ask_demonstration
from classroom.lessons.actions.lessons import copy_course
from classroom.lessons.actions.runs import open_lesson
from classroom.models import (
    Alert,
    Answer,
    Course,
    Judgment,
    PeerReturn,
    Reflection,
    School,
    SelfTagging,
    Study,
    User,
)
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom, ensure_learners, move_learner
from classroom.safety.actions.flags import alert_teacher
from core.jobs.inline import finishing_jobs
from core.jobs.models import Job
from knowledge.calculators.models import TaxRule
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.items.actions.items import save_item
from knowledge.library.actions import add_document
from knowledge.library.jobs import reader
from knowledge.library.models import Library
from knowledge.models import Curriculum, Item, Prerequisite
from research.coding.actions.codebooks import create_codebook
from research.coding.actions.samples import draw_sample
from research.coding.models import CodingTask, TextKind
from research.consent.actions.decisions import record_consent
from research.consent.models import Erasure
from research.export.actions import request_export
from research.outcomes.actions.answers import answer_question
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.actions.sittings import open_sitting
from research.verification.actions import add_probe_set, default_probe_set
from research.verification.models import ModelCheck
from tracing.assignments.actions.goals import set_goals
from tracing.assignments.actions.paper import create_paper_test
from tracing.assignments.actions.quizzes import create_quiz, set_quiz_open
from tracing.attempts.actions.imports import import_attempts
from tracing.models import ImportBatch, Inference, Mastery, ModelVersion
from tracing.practice.actions.exercises import answer_exercise, current_exercise
from tutorproject.demo.library import DOCUMENTS

DEFAULT_PROBES = files("research.verification") / "default_probes.csv"
MARKUP = '"><xss>'


def planted(marker):
    """Text that would run as a formula in a spreadsheet, and as a tag in a page."""
    return f"={marker}{MARKUP}"


def cell(marker):
    return '"' + planted(marker).replace('"', '""') + '"'


def build_world():
    world = SimpleNamespace()
    for part in (_people, _content, _lessons, _practice, _library, _research, _odds_and_ends):
        part(world)
    return world


def _people(w):
    w.school, elsewhere = (School.objects.create(name=name) for name in ("Hanbit", "Elsewhere"))
    w.teacher = User.objects.create_user("teacher", is_staff=True, school=w.school)
    w.outsider = User.objects.create_user("outsider", is_staff=True, school=elsewhere)
    w.researcher = User.objects.create_user("researcher", is_staff=True)
    w.coder, second_coder = User.objects.create_user("coder"), User.objects.create_user("second-coder")
    w.administrator = User.objects.create_superuser("administrator")
    w.study = Study.objects.create(name=planted("STUDYNAME"))
    w.study.researchers.add(w.researcher)
    w.study.coders.add(w.coder, second_coder)

    w.other_study = Study.objects.create(name="Another study")
    w.other_study.researchers.add(w.outsider)
    w.other_classroom = create_classroom(
        "6-1", school=elsewhere, teachers=[w.outsider], team_count=1, study=w.other_study
    )
    w.other_schools_team = w.other_classroom.teams.get()
    w.other_schools_learner = ensure_learners(w.other_classroom, ["stranger"])["stranger"]
    w.classroom = create_classroom(
        planted("CLASSNAME"), school=w.school, teachers=[w.teacher], team_count=3, grace_seconds=0
    )
    w.team, w.other_team, w.third_team = w.classroom.teams.all()
    learners = ensure_learners(w.classroom, [planted("LEARNERCODE"), "second", "third"])
    w.learner = learners[planted("LEARNERCODE")]
    for learner, team in zip(w.classroom.learners.order_by("pk"), w.classroom.teams.all(), strict=True):
        move_learner(learner, team, by=w.teacher)
    w.card, w.learner_card = current_card(w.team), current_card(w.learner)
    w.spare_token = current_card(w.third_team).token


def _content(w):
    concepts = f"id,name\nA,{cell('MATERIAL')}\nB,Second\n".encode()
    edges = b"prerequisite,concept\nA,B\n"
    import_graph(concepts, edges, curriculum_name=planted("MATERIAL"), classrooms=[w.classroom], by=w.teacher)
    w.curriculum = Curriculum.objects.get(owner=w.teacher)
    w.concept = w.curriculum.concepts.get(code="A")
    w.edge = Prerequisite.objects.get(prerequisite=w.concept)
    w.item = Item(concept=w.concept, owner=w.teacher, kind="text", question=planted("MATERIAL"), answer="yes")
    w.picture = "drawing.png"
    w.item.picture, w.item.picture_text = ContentFile(b"MATERIAL", w.picture), planted("MATERIAL")
    save_item(w.item, by=w.teacher)
    w.course = copy_course(Course.objects.get(slug="leftovers"), by=w.teacher)
    Course.objects.filter(pk=w.course.pk).update(title_ko=planted("MATERIAL"), title_en=planted("MATERIAL"))


def _lessons(w):
    def begin(mode):
        w.lesson = w.course.lessons.filter(treatment_mode=mode).latest("number")
        w.run = open_lesson(w.classroom, w.lesson, by=w.teacher)
        w.runs.append(w.run)
        return w.run

    def passed(text):
        with finishing_jobs():
            w.prompt = submit_prompt(w.team, w.run, text)
            if w.run.mode == "loop":
                review_prompt(w.prompt, "pass", by=w.teacher)
        output = planted("MODELTEXT")
        Answer.objects.filter(prompt=w.prompt).update(text=output, options=[output] * 3, is_placeholder=False)
        return Answer.objects.get(prompt=w.prompt)

    w.runs, words = [], planted("TEAMTEXT")
    tags = begin("peer").lesson.tags[0][:1]
    for team in (w.team, w.third_team):
        submit_prompt(team, w.run, words)
    peers.deal_prompts(w.run, by=w.teacher)
    w.peer_return = PeerReturn.objects.get(submission__team=w.team)
    for dealt in PeerReturn.objects.all():
        peers.return_to_peer(dealt.submission.team, dealt, tags=tags, reason=words)

    begin("judge")
    activities.judge_option(w.team, passed(words), 1, verdict=w.lesson.verdicts[0][0], reason=words)
    with finishing_jobs():
        w.demonstration = ask_demonstration(w.run, planted("REASONTEXT"), by=w.teacher)

    begin("loop")
    first = submit_prompt(w.team, w.run, words)
    w.review = review_prompt(
        first, "return", by=w.teacher, tags=w.lesson.tags[0][:1], reason=planted("REASONTEXT")
    )
    w.answer, w.submission = passed(f"{words} again"), first.submission
    w.reflection = Reflection.objects.create(submission=w.submission, subject="comparison", text=words)
    w.tagging = SelfTagging.objects.create(submission=w.submission, prompt=first, tags=tags)
    submit_prompt(w.third_team, w.run, words)
    set_projected(w.prompt, True, by=w.teacher)
    alert_teacher(w.team, w.prompt)
    w.judgment, w.alert, w.event = Judgment.objects.get(), Alert.objects.get(), w.classroom.events.last()


def _practice(w):
    with finishing_jobs():
        rows = "student,skill,correct\n" + f"{cell('LEARNERCODE')},A,0\n" * 4
        import_attempts(rows.encode(), classroom_name=w.classroom.name, file_name="MATERIAL.csv")
        set_goals(w.classroom, [w.concept], by=w.teacher)
        w.quiz = create_quiz(w.classroom, planted("MATERIAL"), items=[w.item], by=w.teacher)
        set_quiz_open(w.quiz, True, by=w.teacher)
        w.exercise = current_exercise(w.learner)
        answer_exercise(w.exercise, planted("LEARNERTEXT"), try_number=1)
    with finishing_jobs():
        request_feedback_for([w.learner], by=w.teacher)
    w.feedback = w.learner.feedback.get()
    w.feedback.concepts.update(text=planted("FEEDBACKTEXT"), diagnosis=planted("FEEDBACKTEXT"))
    w.trace = w.feedback.trace
    w.trace.steps.update(output={"text": planted("FEEDBACKTEXT")})
    rate(w.trace, helpful=True, comment=planted("FEEDBACKTEXT"), by=w.teacher)
    w.paper = create_paper_test(
        w.classroom, "Paper", taken_on=w.classroom.today(), question_count=1, by=w.teacher
    )
    w.attempt, w.batch, w.mastery = (
        w.classroom.attempts.first(),
        ImportBatch.objects.first(),
        Mastery.objects.first(),
    )
    w.version = ModelVersion.objects.filter(curriculum=w.curriculum).first()


def _library(w):
    w.library = Library.objects.create(name=planted("MATERIAL"), owner=w.teacher)
    w.library.classrooms.add(w.classroom)
    with finishing_jobs():
        add_document(w.library, "MATERIAL.pdf", next(DOCUMENTS.glob("*.pdf")).read_bytes(), w.teacher)
    reader.close()
    w.document = w.library.documents.get()
    w.thread = start_thread(w.library, team=w.team)
    with finishing_jobs():
        w.turn = ask(w.thread, planted("TEAMTEXT"))
    Turn.objects.update(answer=planted("MODELTEXT"))
    w.citation = Citation.objects.create(
        turn=w.turn, number=9, document=w.document, file="MATERIAL.pdf", page=1, quote=planted("MATERIAL")
    )
    ModelCall.objects.update(reply=planted("MODELTEXT"))
    w.call = ModelCall.objects.filter(answer=w.answer).first()


def _research(w):
    # Only now, because a study's classroom is refused the placeholder model.
    w.classroom.study = w.study
    w.classroom.save(update_fields=["study"])
    w.learner.refresh_from_db()
    for learner in w.classroom.learners.all():
        record_consent(learner, "given", by=w.teacher)
    set_questions(create_test(w.study, seed=1), [QuestionPair("write", "Form A", "Form B")])
    w.sitting = open_sitting(w.classroom, "pre", by=w.teacher)
    w.question = w.study.test.questions.get(form=w.learner.form_orders.get().form_in("pre"))
    w.test_answer = answer_question(w.sitting, w.learner, w.question, planted("LEARNERTEXT"))
    w.dimension = "/".join(create_codebook(w.study).dimensions.values_list("text_kind", "key")[0])
    w.sample = draw_sample(
        w.study, TextKind.REASON, coders=list(w.study.coders.all()), by=w.researcher, seed=1
    )
    w.task_token = CodingTask.objects.filter(coder=w.coder).first().token
    default_probe_set()
    w.probes = add_probe_set(w.study, DEFAULT_PROBES.read_bytes(), "probes.csv", by=w.researcher)
    w.profile, w.system_prompt = ModelProfile.objects.first(), SystemPrompt.objects.first()
    w.check = ModelCheck.objects.create(
        study=w.study, probe_set=w.probes, profile=w.profile, system_prompt=w.system_prompt, status="stopped"
    )
    with finishing_jobs():
        w.archive = request_export(w.study, by=w.researcher)
    w.erasure = Erasure.objects.create(study=w.study, learner=w.learner, team_rule="keep")


def _odds_and_ends(w):
    w.key, _secret = issue_key("Integration", w.teacher, ["events:read"])
    w.ticket = Ticket.objects.create(user=w.teacher, result_path="/api/v1/")
    w.ticket.jobs.add(Job.objects.first())
    # Only a job sends, and no job runs from here on.
    w.webhook = Webhook.objects.create(name="Receiver", url="https://receiver.invalid/")
    w.delivery = w.webhook.deliveries.create(event=w.event)
    w.trial = TrialQuestion.objects.create(
        library=w.library, asked_by=w.teacher, question=planted("MATERIAL")
    )
    w.inference = Inference.objects.create(
        user=w.teacher, version=w.version, expires_at=timezone.now() + timedelta(hours=1)
    )
    w.job, w.tax_rule = Job.objects.first(), TaxRule.objects.first()
    w.classroom_type = ContentType.objects.get_for_model(w.classroom)

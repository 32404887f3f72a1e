"""A one-question test with simulated ratings, and a sample of reasons left for the visitor to code."""

from django.utils import timezone

from classroom.models import Classroom, Study, User
from research.coding.actions.codebooks import create_codebook
from research.coding.actions.samples import close_sample, draw_sample
from research.coding.models import CodingTask, Rating, TextKind
from research.outcomes.actions.answers import enter_paper
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.actions.sittings import prepare_sitting
from research.outcomes.models import TestQuestion

QUESTION = QuestionPair(
    TestQuestion.Kind.WRITE,
    "교실에서 물을 아끼는 방법을 AI에게 부탁하는 글을 써 보세요.",
    "학교에서 물을 아끼자는 안내문을 AI에게 부탁하는 글을 써 보세요.",
)
# From the barest to the fullest. An answer's place here is its simulated rating.
ANSWERS = [
    "물 아끼기.",
    "우리 학교 친구들이 물을 아끼는 방법 알려 줘.",
    "우리 반은 양치할 때 절반이 물을 틀어 놔. 6학년이 돈 없이 지킬 약속을 세 가지만 써 줘.",
]
# Each classroom's two learners, before the made-up effect of the treatment.
LEVELS = {"pre": [(0, 1), (0, 0), (0, 0), (1, 0)], "post": [(1, 1), (1, 0), (0, 0), (1, 0)]}


def give_test(study: Study, classrooms: list[Classroom], phase: str, teacher: User) -> None:
    if phase == "pre":
        set_questions(create_test(study, seed=1), [QUESTION])
    for classroom, levels in zip(classrooms, LEVELS[phase], strict=True):
        sitting = prepare_sitting(classroom, phase)
        lift = phase == "post" and classroom.allows_returns
        for learner, level in zip(classroom.learners.all(), levels, strict=True):
            enter_paper(sitting, learner, {1: ANSWERS[level + lift]}, by=teacher)


def code_texts(study: Study, researcher: User, coders: list[User]) -> None:
    create_codebook(study)
    sample = draw_sample(study, TextKind.TEST_WRITE, coders=coders, by=researcher, seed=1)
    tasks, dimensions = CodingTask.objects.filter(item__sample=sample), sample.dimensions
    # In bulk: `rate` looks through the coder's whole queue for each text, and the demo has to start quickly.
    Rating.objects.bulk_create(
        Rating(
            task_id=task, dimension=dimension, value=min(ANSWERS.index(text), len(dimension.categories) - 1)
        )
        for task, text in tasks.values_list("pk", "item__test_answer__text")
        for dimension in dimensions
    )
    tasks.update(rated_at=timezone.now())
    close_sample(sample, adjudicator=coders[0])
    draw_sample(study, TextKind.REASON, coders=coders, by=researcher, seed=1)

"""Drawing a sample, rating it, and handing its disagreements to an adjudicator."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.labelling.reasons import narrative_score
from classroom.models import Study, User
from core.errors import Conflict, Refusal
from research.analysis.statistics import sampling
from research.coding.access import coders_of
from research.coding.actions.codebooks import lock_codebook
from research.coding.models import CodingTask, Sample, SampleItem, TextKind
from research.coding.selectors.labels import labels_of
from research.coding.selectors.queues import questions_for, queue_holding
from research.coding.selectors.texts import SOURCE_FIELDS, codable_texts
from research.outcomes.actions.questions import accept_seed

MAX_SAMPLE_SIZE = 10_000
Part, Role = SampleItem.Part, CodingTask.Role


def draw_sample(
    study: Study,
    text_kind: str,
    *,
    coders: Sequence[User],
    by: User,
    random: int | None = None,
    prioritised: int = 0,
    seed: int | None = None,
) -> Sample:
    """`random` and `prioritised` are the two parts' sizes. With no size, the random part is every text."""
    if text_kind not in TextKind.values:
        raise Refusal(_("Choose a kind of text."))
    if len(coders) != 2 or coders[0] == coders[1]:
        raise Refusal(_("Choose two different coders."))
    for coder in coders:
        _require_coder(study, coder)
    seed, texts = accept_seed(seed), codable_texts(study, text_kind)
    random = len(texts) if random is None else random
    _check_sizes(random, prioritised, len(texts))
    scores = {pk: narrative_score(text) for pk, text in texts.items()}  # Slow, so not under the write lock.
    drawn = sampling.draw(scores, seed, random=random, prioritised=prioritised)

    with transaction.atomic():
        codebook = lock_codebook(study)
        if not (codebook and codebook.dimensions.filter(text_kind=text_kind).exists()):
            raise Refusal(_("The codebook has no dimension for this kind of text."))
        sample = codebook.samples.create(
            text_kind=text_kind,
            seed=seed,
            population=len(texts),
            population_digest=sampling.digest_of(texts),
            first_coder=coders[0],
            second_coder=coders[1],
            drawn_by=by,
        )
        items = SampleItem.objects.bulk_create(
            SampleItem(sample=sample, part=part, score=scores[pk], **{SOURCE_FIELDS[text_kind]: pk})
            for part, ids in [(Part.RANDOM, drawn.random), (Part.PRIORITISED, drawn.prioritised)]
            for pk in ids
        )
        CodingTask.objects.bulk_create(
            CodingTask(item=item, coder=coder, role=role)
            for item in items
            for coder, role in zip(coders, [Role.FIRST, Role.SECOND], strict=True)
        )
    return sample


@transaction.atomic
def rate(task: CodingTask, values: Mapping[str, int]) -> None:
    """Store a value for each dimension, by its key. A coder can revise them until the sample is closed."""
    _lock(task.item.sample)
    if queue_holding(task) is None:
        raise Conflict(_("This text is no longer open for coding."))
    dimensions = [question.dimension for question in questions_for(task)]
    for dimension in dimensions:
        if values.get(dimension.key) not in range(len(dimension.categories)):
            raise Refusal(_("Choose a category for “%(name)s”.") % {"name": dimension.name})
        task.ratings.update_or_create(dimension=dimension, defaults={"value": values[dimension.key]})
    task.rated_at = task.rated_at or timezone.now()
    task.save(update_fields=["rated_at"])


@transaction.atomic
def close_sample(sample: Sample, *, adjudicator: User) -> None:
    """Freeze the ratings and give disputed texts to the adjudicator. A second call reassigns the rest."""
    _require_coder(sample.codebook.study, adjudicator)
    sample.closed_at = _lock(sample).closed_at or timezone.now()
    sample.save(update_fields=["closed_at"])
    for item in {label.item for label in labels_of(sample) if label.is_disputed and label.final is None}:
        item.tasks.update_or_create(role=Role.ADJUDICATOR, defaults={"coder": adjudicator})


def _lock(sample: Sample) -> Sample:
    return Sample.objects.select_for_update(no_key=True).get(pk=sample.pk)


def _require_coder(study: Study, user: User) -> None:
    if not coders_of(study).contains(user):
        message = _("%(name)s cannot code this study: only its coders can, and none who teaches or runs it.")
        raise Refusal(message % {"name": user.username})


def _check_sizes(random: int, prioritised: int, population: int) -> None:
    if not population:
        raise Refusal(_("There is no such text yet. Only consented work outside rehearsals can be drawn."))
    if random < 1 or prioritised < 0:
        raise Refusal(_("The random part needs at least one text, and no size can be negative."))
    if random + prioritised > (limit := min(population, MAX_SAMPLE_SIZE)):
        raise Refusal(_("The two parts together can hold at most %(limit)d texts.") % {"limit": limit})

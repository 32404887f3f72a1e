"""Words the evidence from templates, in the active language. It needs no model and cannot invent."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from agents.feedback.evidence import Estimate, Evidence, percent
from agents.feedback.korean import fill
from agents.feedback.opening import Opening, Period, Work
from knowledge.graph import Node
from tracing.models import Level


def compose_opening(opening: Opening) -> str:
    sentences = _told(opening.work)
    if mistake := opening.mistake:
        repeated = _("You made the same mistake %(n)s times: %(mistake)s.")
        sentences.append(fill(repeated, {"n": str(mistake["times"]), "mistake": f"‘{mistake['name']}’"}))
    if opening.step:
        sentences.append(
            fill(_("Your next step is to practise %(concept)s."), {"concept": quoted([opening.step])})
        )
    else:
        sentences.append(_("Try making up a question of your own and explaining it to a friend."))
    return " ".join(sentences)


def _told(work: Work) -> list[str]:
    count = work.answered
    answered = {
        Period.THIS_WEEK: ngettext(
            "This week you answered %(n)s question.", "This week you answered %(n)s questions.", count
        ),
        Period.LAST_WEEK: ngettext(
            "Last week you answered %(n)s question.", "Last week you answered %(n)s questions.", count
        ),
        Period.SO_FAR: ngettext(
            "So far you have answered %(n)s question.", "So far you have answered %(n)s questions.", count
        ),
    }
    return [
        answered[work.period] % {"n": count},
        _("You got %(n)s right.") % {"n": work.right} if work.right else _("Well done for trying."),
        fill(_("You worked most on %(concept)s."), {"concept": quoted([work.focus])}),
    ]


def compose(evidence: Evidence) -> str:
    names = {"concept": quoted([evidence.concept]), "others": quoted(evidence.suggested)}
    return fill(_template(evidence), names)


def explain(estimate: Estimate, level: str) -> str:
    """The diagnosis, for a teacher."""
    verdicts: dict[str, str] = {
        Level.UNKNOWN: _("It is too early to tell how %(concept)s is going."),
        Level.LOW: _("%(concept)s is still difficult for this learner."),
        Level.MID: _("This learner is making progress in %(concept)s."),
        Level.HIGH: _("This learner knows %(concept)s well."),
    }
    if estimate.awaits_proof:
        verdicts[Level.MID] = _(
            "This learner is making progress in %(concept)s, but needs more practice to be sure."
        )
    told = {"attempts"} if level == Level.UNKNOWN else {"attempts", "percent_known"}
    # Each level also states the BKT parameter that helps a teacher most to interpret it.
    doubts: dict[str, str] = {
        Level.LOW: "percent_guess",
        Level.MID: "percent_learn",
        Level.HIGH: "percent_slip",
    }
    numbers = [
        sentence
        for fact, (_value, sentence) in numbers_for_teacher(estimate).items()
        if fact in told or fact == doubts.get(level)
    ]
    return " ".join([fill(verdicts[level], {"concept": quoted([estimate.concept])}), *numbers])


def numbers_for_teacher(estimate: Estimate) -> dict[str, tuple[int, str]]:
    """Each number by its role, with a sentence that states it."""
    count = estimate.attempts
    answered = ngettext("They have answered %(n)s question.", "They have answered %(n)s questions.", count)
    numbers = {
        "attempts": (count, answered),
        "percent_known": (percent(estimate.p_know), _("The chance that they know it is %(n)s.")),
        "percent_learn": (
            percent(estimate.p_learn),
            _("The chance that one more question teaches it is %(n)s."),
        ),
        "percent_guess": (
            percent(estimate.p_guess),
            _("Without knowing it, the chance of a lucky guess is %(n)s."),
        ),
        "percent_slip": (percent(estimate.p_slip), _("Even knowing it, the chance of a slip is %(n)s.")),
    }
    return _stated(numbers, estimate.concept)


def numbers_for_pupil(estimate: Estimate, *, with_chance: bool) -> dict[str, tuple[int, str]]:
    count = estimate.attempts
    answered = ngettext(
        "You have answered %(n)s question on %(concept)s.",
        "You have answered %(n)s questions on %(concept)s.",
        count,
    )
    known = _("The chance that you know %(concept)s is %(n)s.")
    numbers = {"attempts": (count, answered)}
    # While proof is wanting, so high a figure would tell her that she has mastered it.
    if with_chance and not estimate.awaits_proof:
        numbers["percent_known"] = (percent(estimate.p_know), known)
    return _stated(numbers, estimate.concept)


def order_of_learning(earlier: Node, later: Node) -> str:
    return fill(
        _("%(later)s builds on %(earlier)s."), {"earlier": quoted([earlier]), "later": quoted([later])}
    )


def _stated(numbers: dict[str, tuple[int, str]], concept: Node) -> dict[str, tuple[int, str]]:
    name = quoted([concept])
    return {
        fact: (n, fill(template, {"concept": name, "n": str(n) if fact == "attempts" else f"{n}%"}))
        for fact, (n, template) in numbers.items()
    }


def _template(evidence: Evidence) -> str:
    if evidence.level == Level.UNKNOWN:
        return _(
            "It is too early to tell how %(concept)s is going. Practise it a little more, and we will see."
        )
    if evidence.level == Level.MID:
        return _(
            "You are getting the hang of %(concept)s. Keep practising it, and check each answer as you go."
        )
    if evidence.level == Level.LOW:
        opening = _("%(concept)s is still tricky, and that is okay.")
        if evidence.suggests_untested:
            step = _(
                "It builds on %(others)s, so you could start there to check. "
                "You can also keep practising %(concept)s."
            )
        elif evidence.to_study:
            step = _("It builds on %(others)s, so start there and then try again.")
        elif evidence.suggested:
            step = _("You already know %(others)s well. Use that, and go through an example slowly.")
        else:
            step = _("Go through an example slowly, and ask your teacher when you get stuck.")
    else:
        opening = _("You know %(concept)s well. Good work!")
        if evidence.to_study:
            step = _("Next, have a go at %(others)s.")
        elif evidence.found:
            step = _("You are also doing well at %(others)s. Try making up a question of your own.")
        else:
            step = _("Try making up a question of your own and explaining it to a friend.")
    return f"{opening} {step}"


def quoted(concepts: Iterable[Node]) -> str:
    return ", ".join(f"‘{concept.local_name}’" for concept in concepts)

"""A small curriculum, and the replies of a model that keeps to its facts. The sentences are model-written."""

import json

from knowledge.curricula.actions.curricula import resolve_concepts
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.selectors import curriculum_of
from tracing.actions import record_attempt
from tracing.versions.actions.activation import activate_version

CONCEPTS = "id,name\nc,Counting\na,Adding\nm,Multiplying\nd,Dividing\nf,<i>Fractions\nr,Ratios\ns,Shapes\n"
EDGES = "prerequisite,concept\nc,a\na,m\nm,d\nd,f\nf,r\nr,f\n"
ANSWERS = {"c": "11111", "m": "0000", "d": "00000", "f": "011", "s": "11"}

# Ways to say that one concept is learned before another.
ORDERED = {
    "en": [
        "Warm up with {earlier}, and {later} will feel easier.",
        "Before {later}, take another look at {earlier}.",
        "{later} builds on {earlier}. You can do it!",
        "Practise {earlier} first, then come back to {later}.",
        "{earlier} comes before {later}.",
        "After {earlier}, have a go at {later}.",
        "Once you know {earlier}, you will be ready for {later}.",
        "{earlier} will help you with {later}.",
        "Keep going with {later}! Start with {earlier}.",
        "Practise {earlier}. Next, try {later}.",
        "To learn {later}, you need {earlier}.",
        "{later} will be easier if you review {earlier}.",
        "{earlier} is the foundation for {later}.",
        "Let's revisit {earlier} together so you can move on to {later}.",
    ],
    "ko": [
        "{earlier}부터 복습하면 {later}도 훨씬 쉬워져요.",
        "{later} 전에 {earlier}을 다시 살펴봐요.",
        "{earlier}은 {later}의 기초예요. 힘내요!",
        "먼저 {earlier}을 연습하고 {later}에 도전해 보세요.",
        "{later}을 배우려면 {earlier}이 필요해요.",
        "{earlier}을 익힌 뒤에 {later}을 풀어 봐요.",
        "{earlier}은 {later}에 도움이 돼요.",
        "{earlier}을 연습해요. 그다음 {later}을 해 봐요.",
        "{later}을 위해 {earlier}을 꾸준히 공부해요.",
        "{earlier}을 바탕으로 {later}에 도전해요.",
        "{earlier}을 공부해요. {later}은 나중에 해도 괜찮아요.",
        "{later}은 {earlier}을 연습하면 쉬워질 거예요.",
    ],
}


def answer(learner, answers):
    concepts = resolve_concepts(curriculum_of(learner.classroom), answers).concepts
    for label, marks in answers.items():
        for mark in marks:
            record_attempt(learner, concepts[label], mark == "1")


def learner_with_answers(classroom, answers=ANSWERS, language="en"):
    classroom.language = language
    classroom.save()
    import_graph(CONCEPTS.encode(), EDGES.encode())
    activate_version(classroom, None)  # BKT's defaults, whose levels no new weights will change.
    learner = classroom.learners.create(code="L-7Q")
    answer(learner, answers)
    return learner


def request_in(body):
    return json.loads(body["messages"][-1]["content"])


def is_diagnosis(body):
    return "_Decision" in json.dumps(body)


def faithful_reply(body, level="mid"):
    """Copies every claim, and repeats the draft or, without one, a fact. Any level asked for is `level`."""
    request = request_in(body)
    reply = {
        "concepts": [
            {
                "key": each["key"],
                "claims": [
                    {key: fact[key] for key in ["subject", "fact", "object"]} for fact in each["facts"]
                ],
                "text": each["draft"] or f"{each['facts'][0]['sentence'][:-1]} on ‘{each['name']}’.",
            }
            for each in request["concepts"]
        ]
    }
    if is_diagnosis(body):
        reply["levels"] = [{"key": row["key"], "level": level} for row in request.get("decide", [])]
    return reply

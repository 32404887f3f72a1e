from django.core.files.uploadedfile import SimpleUploadedFile

from knowledge.curricula.actions.curricula import get_or_create_curriculum, resolve_concepts
from knowledge.models import Curriculum


def add(api, path, **body):
    reply = api.post(f"/api/v1/{path}/", body)
    assert reply.status_code == 201, reply.data
    return reply.data["id"]


def upload(api, path, **fields):
    parts = {
        name: SimpleUploadedFile(f"{name}.csv", value) if isinstance(value, bytes) else value
        for name, value in fields.items()
    }
    return api.post(f"/api/v1/{path}/import/", parts, format="multipart")


def test_a_teacher_builds_a_graph_and_asks_it_the_three_questions(api, api_for, outsider, classroom):
    mine = add(api, "curricula", name="Mine")
    placeholder = resolve_concepts(Curriculum.objects.get(pk=mine), ["a"]).created[0]
    a, b, c = (add(api, "concepts", curriculum=mine, code=code, name=code.upper()) for code in "abc")
    edge = add(api, "edges", prerequisite=a, concept=b)
    add(api, "edges", prerequisite=b, concept=c)
    assert a == placeholder.pk

    def paths(query):
        found = api.get(f"/api/v1/concepts/{query}").data["results"]
        return ["".join(node["code"] for node in each["path"]) for each in found]

    assert paths(f"{c}/prerequisites/") == ["cb"]
    assert paths(f"{a}/advanced/?depth=0") == ["ab", "abc"]
    assert paths(f"{b}/current/") == ["b"]
    assert api.post("/api/v1/curricula/", {"name": "Mine"}).status_code == 409
    assert api.post("/api/v1/concepts/", {"curriculum": mine, "code": "a", "name": "Z"}).status_code == 409
    assert api.post("/api/v1/edges/", {"prerequisite": a, "concept": a}).status_code == 400
    assert api.patch(f"/api/v1/concepts/{a}/", {"code": "z"}).status_code == 400
    assert api.patch(f"/api/v1/concepts/{a}/", {"grade": "5"}).data["name"] == "A"
    assert api.patch(f"/api/v1/curricula/{mine}/", {"name": "Ours"}).data["name"] == "Ours"
    api.post(f"/api/v1/curricula/{mine}/assign/", {"classroom": classroom.pk})
    assert [row["id"] for row in api.get(f"/api/v1/curricula/?classroom={classroom.pk}").data["results"]] == [
        mine
    ]

    stranger = api_for(outsider)
    for path in (f"curricula/{mine}", f"concepts/{a}", f"concepts/{a}/advanced", f"edges/{edge}"):
        assert stranger.get(f"/api/v1/{path}/").status_code == 404
    assert api.delete(f"/api/v1/edges/{edge}/").status_code == 204
    assert paths(f"{a}/advanced/") == []


def test_a_shared_graph_is_changed_only_through_a_copy(api, api_for, administrator):
    files = {"name": "Shared", "concepts": b"id,name\na,A\nb,B"}
    admin = api_for(administrator)
    refused = upload(admin, "curricula", **files, edges=b"prerequisite,concept\na,b\na,nowhere")
    assert list(refused.data["error"]["fields"]) == ["lines.3"]
    shared = upload(admin, "curricula", **files, edges=b"prerequisite,concept\na,b").data["curriculum"]["id"]

    [edge] = api.get(f"/api/v1/edges/?curriculum={shared}").data["results"]
    assert api.delete(f"/api/v1/edges/{edge['id']}/").status_code == 403
    assert api.patch(f"/api/v1/concepts/{edge['concept']}/", {"name": "X"}).status_code == 403
    assert api.patch(f"/api/v1/curricula/{shared}/", {"name": "X"}).status_code == 403
    copy = add(api, f"curricula/{shared}/copy")
    [edge] = api.get(f"/api/v1/edges/?curriculum={copy}").data["results"]
    assert api.delete(f"/api/v1/edges/{edge['id']}/").status_code == 204


def test_items_obey_the_rules_of_the_admin_and_stay_their_writers(api, api_for, outsider):
    shared = get_or_create_curriculum("Shared")
    concept = shared.concepts.create(code="a", name="Angles").pk
    pk = add(api, "items", concept=concept, question="120°?", choices=["acute", "obtuse"], answer="obtuse")
    item = api.patch(f"/api/v1/items/{pk}/", {"is_retired": True}).data
    assert (item["kind"], item["choices"], item["answer"]) == ("choice", ["acute", "obtuse"], "2")
    assert api.patch(f"/api/v1/items/{pk}/", {"answer": "7"}).status_code == 400
    assert api_for(outsider).get(f"/api/v1/items/{pk}/").status_code == 404
    report = upload(api, "items", curriculum=shared.pk, file=b"concept,question,answer\na,1+1?,2").data
    assert report == {"added": 1, "updated": 0, "unchanged": 0}
    assert api.get(f"/api/v1/items/?concept={concept}&is_retired=false").data["count"] == 1


def test_a_key_that_could_be_a_choices_number_or_its_words_is_refused(api):
    concept = get_or_create_curriculum("Shared").concepts.create(code="a", name="Adding").pk
    item = {"concept": concept, "question": "1+2?", "choices": ["2", "3", "6", "9"]}
    assert api.post("/api/v1/items/", item | {"answer": "3"}).status_code == 400
    url = f"/api/v1/items/{add(api, 'items', **item, answer='(2)')}/"
    assert api.patch(url, {"answer": "3"}).status_code == 400
    assert api.patch(url, api.get(url).data).data["answer"] == "2"
    assert api.patch(url, {"choices": ["9", "6", "3", "2"]}).data["answer"] == "3"

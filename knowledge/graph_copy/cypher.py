"""Every statement that is ever sent to Neo4j. Values go as parameters.

A concept's key is "VERSION:PK", so a query sees one version of the copy or nothing. The two walks take one
step from many concepts at once: a variable-length pattern would list every path through every cycle.
"""

PING = "RETURN 1 AS one"

CURRENT_CONCEPT = """
    MATCH (concept:TutorGateConcept {key: $key})
    RETURN concept.pk AS pk, concept.code AS code, concept.name AS name, concept.name_en AS name_en
"""
PREREQUISITES = """
    UNWIND $keys AS key
    MATCH (near:TutorGateConcept {key: key})
    OPTIONAL MATCH (near)<-[:PREREQUISITE_OF]-(far:TutorGateConcept)
    RETURN near.pk AS origin, near.edges_in AS edges,
        far.pk AS pk, far.code AS code, far.name AS name, far.name_en AS name_en
"""
ADVANCED_CONCEPTS = """
    UNWIND $keys AS key
    MATCH (near:TutorGateConcept {key: key})
    OPTIONAL MATCH (near)-[:PREREQUISITE_OF]->(far:TutorGateConcept)
    RETURN near.pk AS origin, near.edges_out AS edges,
        far.pk AS pk, far.code AS code, far.name AS name, far.name_en AS name_en
"""

CONSTRAINTS = (
    "CREATE CONSTRAINT tutorgate_concept IF NOT EXISTS FOR (n:TutorGateConcept) REQUIRE n.key IS UNIQUE",
    "CREATE CONSTRAINT tutorgate_copy IF NOT EXISTS FOR (n:TutorGateCopy) REQUIRE n.site IS UNIQUE",
)
# Writing to this node first makes two rebuilds take turns.
LOCK = "MERGE (marker:TutorGateCopy {site: $site}) SET marker.version = $version"
CLEAR = "MATCH (concept:TutorGateConcept {site: $site}) DETACH DELETE concept"
ADD_CONCEPTS = """
    UNWIND $rows AS row
    CREATE (:TutorGateConcept {
        key: row.key, site: $site, curriculum: row.curriculum, pk: row.pk, code: row.code,
        name: row.name, name_en: row.name_en, edges_in: row.edges_in, edges_out: row.edges_out
    })
"""
ADD_EDGES = """
    UNWIND $rows AS row
    MATCH (earlier:TutorGateConcept {key: row.prerequisite})
    MATCH (later:TutorGateConcept {key: row.concept})
    CREATE (earlier)-[:PREREQUISITE_OF]->(later)
"""


def key(version: object, pk: int) -> str:
    return f"{version}:{pk}"

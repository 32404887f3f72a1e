"""Keeps a copy of the prerequisite graph in Neo4j, when NEO4J_URI is set. `knowledge.graph` reads it."""

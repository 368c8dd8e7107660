"""A real Neo4j Community on loopback, for people who have none."""

"""All talk with Neo4j."""

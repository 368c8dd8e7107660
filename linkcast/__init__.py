"""People you may know, for Neo4j."""

{% import "rules.cypher" as rules %}
// For Neo4j Browser: the ten who are suggested most often, each with five of the people who see them.
MATCH suggestion = (a)-[:SUGGESTED {job: {{ job.name | literal }}}]->(b)
WHERE {{ rules.visible_to(job, "a", "b") }}
WITH b, count(*) AS times ORDER BY times DESC LIMIT 10
RETURN b, times, COLLECT {
  MATCH suggestion = (a)-[:SUGGESTED {job: {{ job.name | literal }}}]->(b)
  WHERE {{ rules.may_suggest(job, "a", "b") }}
  RETURN suggestion LIMIT 5
} AS examples

{% import "rules.cypher" as rules %}
// For Neo4j Browser: a person, their suggestions, and up to two mutual connections behind each.
{{ rules.person(job, "a", chosen) }}
MATCH suggestion = (a)-[:SUGGESTED {job: {{ job.name | literal }}}]->(b)
WHERE {{ rules.may_suggest(job, "a", "b") }}
RETURN suggestion{% if not job.bipartite %}, COLLECT {
  {{ rules.mutual(job) }}
  WITH z, head(collect([first, second])) AS paths ORDER BY z.{{ job.key }} LIMIT 2
  RETURN paths
} AS why{% endif +%}

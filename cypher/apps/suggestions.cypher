{% import "rules.cypher" as rules %}
// A person's suggestions, best first. Whoever has been linked, blocked or hidden since the last run is left out.
// Parameters: $key, {% if job.within %}$tenant, {% endif %}$skip, $limit
// Columns: key, name, rank, score, votes, reason, mutual
{{ rules.person(job, "a") }}
MATCH (a)-[s:SUGGESTED {job: {{ job.name | literal }}}]->(b)
WHERE {{ rules.may_suggest(job, "a", "b") }}
RETURN b.{{ job.target_key }} AS key, b.name AS name, s.rank AS rank, s.score AS score, s.votes AS votes,
  s.reason AS reason, s.mutual AS mutual
ORDER BY rank SKIP $skip LIMIT $limit

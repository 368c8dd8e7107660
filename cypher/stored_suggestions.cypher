{% import "rules.cypher" as rules %}
// The job's suggestions to the given people, and whether the rule still allows each.
// Parameters: $ids
// Columns, as parallel lists: id, source, target, score, rank, votes, reason, mutual, allowed
UNWIND $ids AS wanted
MATCH (a) WHERE id(a) = wanted
CALL (a) {
  MATCH (a)-[s:SUGGESTED]->(b) WHERE {{ rules.is_own(job.name, "s") }}
  RETURN collect(s) AS suggestions, collect(b) AS targets, collect(id(b)) AS ids
}
WITH * WHERE size(targets) > 0
{{ rules.collect_barred(job, "a", "ids") }}
UNWIND range(0, size(targets) - 1) AS i
WITH *, suggestions[i] AS s, targets[i] AS b
WITH *, {{ rules.may_suggest(job, "a", "b", collected=true) }} AS allowed
RETURN collect(id(s)) AS id, collect(wanted) AS source, collect(id(b)) AS target,
  collect(coalesce(s.score, -1)) AS score, collect(coalesce(s.rank, -1)) AS rank, collect(coalesce(s.votes, -1)) AS votes,
  collect(coalesce(s.reason, '')) AS reason, collect(coalesce(s.mutual, -1)) AS mutual,
  collect(coalesce(allowed, false)) AS allowed

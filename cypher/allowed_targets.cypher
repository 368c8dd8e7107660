{% import "rules.cypher" as rules %}
// Which of some nodes may be suggested to one person, and whom a relationship bars from them.
// Parameters: $person, $ids
// Columns: allowed, barred
MATCH (a) WHERE id(a) = $person
{{ rules.collect_barred(job, "a") }}
RETURN barred, COLLECT {
  UNWIND $ids AS wanted
  CALL (wanted) { MATCH (b) WHERE id(b) = wanted RETURN b }
  WITH * WHERE {{ rules.may_suggest(job, "a", "b", collected=true) }}
  RETURN wanted
} AS allowed

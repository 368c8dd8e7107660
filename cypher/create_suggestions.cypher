{% import "rules.cypher" as rules %}
// Create those of the suggestions that the rule allows at this moment, between nodes that still have their keys.
// Parameters: $people, $keys, $start (person p has the rows from $start[p] up to $start[p + 1]);
//   by row: $target, $target_keys, $score, $rank, $votes, $reason, $mutual
// Columns: created
UNWIND range(0, size($people) - 1) AS person
CALL (person) { MATCH (a) WHERE id(a) = $people[person] RETURN a }
WITH * WHERE {{ rules.key_of("a", job.label, job.key) }} = $keys[person]
WITH *, $target[$start[person]..$start[person + 1]] AS targets
{{ rules.collect_barred(job, "a", "targets") }}
UNWIND range($start[person], $start[person + 1] - 1) AS i
CALL (i) { MATCH (b) WHERE id(b) = $target[i] RETURN b }
WITH * WHERE {{ rules.key_of("b", job.target_label, job.target_key) }} = $target_keys[i]
  AND {{ rules.may_suggest(job, "a", "b", collected=true) }}
CREATE (a)-[:SUGGESTED {
  score: $score[i], rank: $rank[i], votes: $votes[i], reason: $reason[i], mutual: $mutual[i], job: {{ job.name | literal }}
}]->(b)
RETURN count(*) AS created

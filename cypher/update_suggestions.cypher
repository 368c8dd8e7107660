{% import "rules.cypher" as rules %}
// Give stored suggestions their new values.
// Parameters, as parallel lists: $id, $score, $rank, $votes, $reason, $mutual
UNWIND range(0, size($id) - 1) AS i
MATCH ()-[s]->() WHERE id(s) = $id[i] AND {{ rules.is_own(name, "s") }}
SET s.score = $score[i], s.rank = $rank[i], s.votes = $votes[i], s.reason = $reason[i], s.mutual = $mutual[i]

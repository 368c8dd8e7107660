// Record a run, and forget the oldest beyond a number.
// Parameters: $name, $properties, $kept
CREATE (run:LinkcastRun {job: $name})
SET run += $properties
WITH count(*) AS added
MATCH (old:LinkcastRun {job: $name})
WITH old ORDER BY old.started DESC SKIP $kept
DETACH DELETE old

// Store a job's model, or the overview of its graph.
// Parameters: $name, $parts
MERGE (stored:LinkcastModel {job: $name})
SET stored += $parts

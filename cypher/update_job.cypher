// Change properties of a job's record.
// Parameters: $name, $properties
MATCH (job:LinkcastJob {name: $name})
SET job += $properties

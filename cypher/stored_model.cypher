// A job's model, or the overview of its graph. They have a node of their own, which renewing the lease never rewrites.
// Parameters: $name, $part
// Columns: data
MATCH (stored:LinkcastModel {job: $name})
RETURN stored[$part] AS data

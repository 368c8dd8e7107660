// The values of one property at the given nodes, a list counting as its items.
// Parameters: $ids
// Columns, as parallel lists: sources, values
UNWIND $ids AS wanted
MATCH (n) WHERE id(n) = wanted
UNWIND n.{{ property }} AS value
RETURN collect(wanted) AS sources, collect(toString(value)) AS values

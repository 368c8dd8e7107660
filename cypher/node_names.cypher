// What to call some nodes.
// Parameters: $ids
// Columns, as parallel lists: ids, names
UNWIND $ids AS wanted
MATCH (n) WHERE id(n) = wanted AND n.name IS NOT NULL
RETURN collect(wanted) AS ids, collect(n.name) AS names

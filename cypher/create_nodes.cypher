// Create a node for each key.
// Parameters: $keys
// Columns: ids, in the order of the keys
UNWIND $keys AS key
CREATE (n:{{ label }} { {{- key }}: key})
RETURN collect(id(n)) AS ids

// The ids of all nodes of a label, from which every later read is paged.
// Columns: ids
MATCH (n:{{ label }})
RETURN collect(id(n)) AS ids

// Give the demo's people their names.
// Parameters: $names, a list of [key, name]
UNWIND $names AS named
MATCH (n:{{ label }} {id: named[0]})
SET n.name = named[1]

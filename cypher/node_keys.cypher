{% import "rules.cypher" as rules %}
// The keys of the given nodes, for matching a file's ids.
// Parameters: $ids
// Columns, as parallel lists: ids, keys
UNWIND $ids AS wanted
MATCH (n) WHERE id(n) = wanted
WITH wanted, {{ rules.key_of("n", label, key) }} AS key WHERE key IS NOT NULL
RETURN collect(wanted) AS ids, collect(key) AS keys

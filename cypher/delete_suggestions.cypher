{% import "rules.cypher" as rules %}
// Delete stored suggestions. An id that now belongs to anything else is left alone.
// Parameters: $ids
UNWIND $ids AS wanted
MATCH ()-[s]->() WHERE id(s) = wanted AND {{ rules.is_own(name, "s") }}
DELETE s

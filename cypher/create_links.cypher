{% import "rules.cypher" as rules %}
// Create one relationship a row. Ids are reused after a delete, so each end must still have its label and key.
// Parameters, as parallel lists: $sources, $source_keys, $targets, $target_keys; $values, one such list a property
// Columns: created
UNWIND range(0, size($sources) - 1) AS i
CALL (i) { MATCH (a) WHERE id(a) = $sources[i] RETURN a }
CALL (i) { MATCH (b) WHERE id(b) = $targets[i] RETURN b }
WITH * WHERE {{ rules.key_of("a", label, key) }} = $source_keys[i]
  AND {{ rules.key_of("b", target_label, target_key) }} = $target_keys[i]
CREATE (a)-[:{{ type }} { {%- for name in properties %}{{ name }}: $values[{{ loop.index0 | literal }}][i]{% if not loop.last %}, {% endif %}{% endfor -%} }]->(b)
RETURN count(*) AS created

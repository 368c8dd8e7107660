{% import "rules.cypher" as rules %}
// The mutual connections behind one suggestion. Hidden people, and those barred from this person, are not named.
// Parameters: $key, {% if job.within %}$tenant, {% endif %}$other, $limit
// Columns: key, name
{{ rules.pair(job) }}
WITH a, b WHERE {{ rules.may_suggest(job, "a", "b") }}
{{ rules.mutual(job) }}
RETURN DISTINCT z.{{ job.key }} AS key, z.name AS name
ORDER BY key LIMIT $limit

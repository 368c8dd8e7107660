{% import "rules.cypher" as rules %}
// Some of a job's suggestions: any, or given the job, those of nodes that are no longer among its people.
// Columns: ids
MATCH (a)-[s:SUGGESTED]->()
{% if job %}
WHERE ({{ rules.key_of("a", job.label, job.key) }} IS NULL OR {{ rules.tenant(job, "a") }} IS NULL)
WITH s
{% endif %}
WHERE {{ rules.is_own(name, "s") }}
WITH s LIMIT 500000
RETURN collect(id(s)) AS ids

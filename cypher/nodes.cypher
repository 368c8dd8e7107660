{% import "rules.cypher" as rules %}
// Those of the given nodes that have the label, a key and, where the job has tenants, a tenant.
// Parameters: $ids
// Columns, as parallel lists: ids, keys, and where the job has such rules: hidden, tenants, tenant_names
UNWIND $ids AS wanted
MATCH (n) WHERE id(n) = wanted
WITH n, {{ rules.key_of("n", label, key) }} AS key, {{ rules.tenant(job, "n") }} AS tenant
WHERE key IS NOT NULL AND tenant IS NOT NULL
{% if job.within %}
WITH *, {{ rules.tenant_name(job, "n") }} AS tenant_name
{% endif %}
RETURN collect(id(n)) AS ids, collect(key) AS keys
{% if job.hide.anyone %}, collect({{ rules.hidden(job, "n") }}) AS hidden
{% endif %}
{% if job.within %}, collect(tenant) AS tenants, collect(coalesce(tenant_name, '')) AS tenant_names
{% endif %}

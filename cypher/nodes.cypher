{% import "rules.cypher" as rules %}
// Those of the given nodes that have the label, a key and, where the job has tenants, a tenant.
// Parameters: $ids
// Columns, as parallel lists: ids, keys, hidden, tenants, tenant_names
UNWIND $ids AS wanted
MATCH (n) WHERE id(n) = wanted
WITH n, {{ rules.key_of("n", label, key) }} AS key, {{ rules.tenant(job, "n") }} AS tenant
WHERE key IS NOT NULL AND tenant IS NOT NULL
WITH *, {{ rules.tenant_name(job, "n") }} AS tenant_name
RETURN collect(id(n)) AS ids, collect(key) AS keys, collect({{ rules.hidden(job, "n") }}) AS hidden,
  collect(tenant) AS tenants, collect(coalesce(tenant_name, '')) AS tenant_names

{% import "rules.cypher" as rules %}
// The nodes that have one of some keys, with their tenants.
// Parameters: $keys
// Columns: id, key, tenant, name
MATCH (n:{{ label }}) WHERE n.{{ key }} IN $keys
RETURN id(n) AS id, n.{{ key }} AS key, {{ rules.tenant_name(job, "n") }} AS tenant, n.name AS name

{% import "rules.cypher" as rules %}
// The relationships of one type at the given nodes: those that leave them, or all that join them to things of a label.
// With `either`, also those that reach them; with `limit`, only so many of each node's. With `backward`,
// the given nodes are the things.
// Parameters: $ids
// Columns, as parallel lists: ids, sources, targets, and where asked for: times, weights, passes
UNWIND $ids AS wanted
MATCH (a) WHERE id(a) = wanted
{% if limit %}CALL (a) {
{% endif %}
{% if via and backward %}
MATCH (a)-[r:{{ type }}]-(m)-[v:{{ via }}]-(b:{{ things }})
{% elif things %}
MATCH (a){% if via %}-[v:{{ via }}]-(m){% endif %}-[r:{{ type }}]-(b:{{ things }})
{% else %}
MATCH (a)-[r:{{ type }}]-{% if not either %}>{% endif %}(b)
{% endif %}
{% if limit %}RETURN r, b{% if via %}, v, m{% endif %} LIMIT {{ limit | literal }}
}
{% endif %}
{% if time %}
WITH *, {% if via %}coalesce(v.{{ time }}, m.{{ time }}, r.{{ time }}){% elif dated_things %}coalesce(r.{{ time }}, {% if backward %}a{% else %}b{% endif %}.{{ time }}){% else %}r.{{ time }}{% endif %} AS t
{% endif %}
RETURN collect(id({% if via %}v{% else %}r{% endif %})) AS ids,
{% if either and not things %}
  collect(id(startNode(r))) AS sources, collect(id(endNode(r))) AS targets
{% else %}
  collect(wanted) AS sources, collect(id(b)) AS targets
{% endif %}
{% if time %}, collect({{ rules.plain_time("t") }}) AS times
{% endif %}
{% if weight %}, collect(coalesce(r.{{ weight }}, '')) AS weights
{% endif %}
{% if where %}, collect({{ rules.passes("r", where) }}) AS passes
{% endif %}

// The relationships of a type that leave the given nodes, with the properties that a file has, to find what is new.
// Parameters: $ids
// Columns, as parallel lists: sources, targets, values (a list for each relationship)
UNWIND $ids AS wanted
MATCH (a)-[r:{{ type }}]->(b) WHERE id(a) = wanted
RETURN collect(wanted) AS sources, collect(id(b)) AS targets,
  collect([{% for name in properties %}r.{{ name }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS values

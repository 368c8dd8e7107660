// For each type, how many relationships there are, how many leave one of the labels, and how many reach one.
// Neo4j keeps these counts, so nothing is walked.
// Columns: counts, a list of [all, leaving, reaching] in the order of the types
RETURN [
{% for type in types %}
  [COUNT { MATCH ()-[:{{ type }}]->() },
   0{% for label in labels %} + COUNT { MATCH (:{{ label }})-[:{{ type }}]->() }{% endfor %},
   0{% for label in labels %} + COUNT { MATCH ()-[:{{ type }}]->(:{{ label }}) }{% endfor %}]{% if not loop.last %},{% endif +%}
{% endfor %}
] AS counts

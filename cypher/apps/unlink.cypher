{% import "rules.cypher" as rules %}
// Remove a link, and note that, so that the two are not suggested to each other again.
// Parameters: $key, {% if job.within %}$tenant, {% endif %}$other
{{ rules.pair(job) }}
MERGE (a)-[m:LINK_REMOVED]->(b)
ON CREATE SET m.at = datetime()
WITH a, b
MATCH (a)-[r:{{ job.type }}]-{% if not job.undirected %}>{% endif %}(b)
DELETE r

{% import "rules.cypher" as rules %}
// "Not interested": the two are never again suggested to each other, by any job.
// Parameters: $key, {% if job.within %}$tenant, {% endif %}$other
{{ rules.pair(job) }}
MERGE (a)-[d:SUGGESTION_DISMISSED]->(b)
ON CREATE SET d.at = datetime()

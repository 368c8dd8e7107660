{% import "rules.cypher" as rules %}
// Count that suggestions were shown. Those shown often and ignored sink in later runs.
// Parameters: $key, {% if job.within %}$tenant, {% endif %}$others (a list of keys)
{{ rules.person(job, "a") }}
MATCH (a)-[:SUGGESTED {job: {{ job.name | literal }}}]->(b)
WHERE b.{{ job.target_key }} IN $others
MERGE (a)-[v:SUGGESTION_SHOWN]->(b)
SET v.times = coalesce(v.times, 0) + 1, v.at = datetime()

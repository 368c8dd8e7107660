// Create a job's record. Two first runs may each create one; take_lease.cypher keeps the older.
// Parameters: $name, $format, $settings
MERGE (job:LinkcastJob {name: $name})
ON CREATE SET job.format = $format, job.settings = $settings, job.created = datetime.realtime()

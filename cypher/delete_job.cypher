// Delete a job's record, model and runs.
// Parameters: $name
CALL () { MATCH (run:LinkcastRun {job: $name}) DETACH DELETE run }
CALL () { MATCH (stored:LinkcastModel {job: $name}) DETACH DELETE stored }
CALL () { MATCH (job:LinkcastJob {name: $name}) DETACH DELETE job }

// A job's latest runs, newest first.
// Parameters: $name, $limit
// Columns: report (JSON)
MATCH (run:LinkcastRun {job: $name})
RETURN run.report AS report
ORDER BY run.started DESC LIMIT $limit

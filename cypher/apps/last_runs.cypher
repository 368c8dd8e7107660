// For Neo4j Browser: the job's last runs.
MATCH (run:LinkcastRun {job: {{ job.name | literal }}})
RETURN run, run.started AS started, run.outcome AS outcome, run.created AS created, run.updated AS updated,
  run.deleted AS deleted
ORDER BY started DESC LIMIT 10

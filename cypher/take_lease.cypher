// Take a job's lease unless another holder's is still running. Writing first locks the record, so what is read after
// is current. Times are the database's, so that the clocks of the holders do not matter.
// Parameters: $name, $holder, $milliseconds
// Columns: holder (after this query), seconds (that the lease still runs), predecessor (who took it last before)
MATCH (job:LinkcastJob {name: $name})
WITH job ORDER BY job.created, id(job)
SET job.lock = true
REMOVE job.lock
WITH collect(job) AS records
WITH records, datetime.realtime() AS now
WITH records, now, records[0].last_holder AS predecessor,
  [job IN records WHERE job.holder <> $holder AND job.lease_until > now] AS held
CALL (*) {
  WITH *, records[0] AS job WHERE size(held) = 0 AND job IS NOT NULL
  SET job.holder = $holder, job.last_holder = $holder, job.lease_until = now + duration({milliseconds: $milliseconds})
  FOREACH (twin IN records[1..] | DELETE twin)
}
WITH now, predecessor, coalesce(held[0], records[0]) AS job
RETURN job.holder AS holder, duration.inSeconds(now, job.lease_until).seconds AS seconds, predecessor

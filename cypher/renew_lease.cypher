// Extend a lease that this holder still has. The lock on the record is kept to the end of the transaction, so nobody
// can take the lease over while that transaction's writes are under way.
// Parameters: $name, $holder, $milliseconds (0 gives the lease up)
// Columns: renewed
MATCH (job:LinkcastJob {name: $name})
SET job.lock = true
REMOVE job.lock
WITH job WHERE job.holder = $holder
SET job.lease_until = datetime.realtime() + duration({milliseconds: $milliseconds})
FOREACH (_ IN CASE $milliseconds WHEN 0 THEN [1] END | REMOVE job.holder, job.lease_until)
RETURN count(*) > 0 AS renewed

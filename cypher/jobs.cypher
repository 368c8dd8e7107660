// Every job's record.
// Columns: record (its properties, times as ISO text), running
MATCH (job:LinkcastJob)
RETURN job {.*, created: null, lease_until: null, last_success: toString(job.last_success), next_run: toString(job.next_run)} AS record,
  coalesce(job.lease_until > datetime.realtime(), false) AS running
ORDER BY job.name, job.created DESC

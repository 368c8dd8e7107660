// Which labels a relationship type joins, and how often it is returned or repeated, from a sample.
// Columns: source, target, sampled, returned, repeated
MATCH (a)-[:{{ type }}]->(b)
WITH a, b LIMIT 5000
WITH a, b, EXISTS { (b)-[:{{ type }}]->(a) } AS returned, COUNT { (a)-[:{{ type }}]->(b) } > 1 AS repeated
UNWIND labels(a) AS source
UNWIND labels(b) AS target
RETURN source, target, count(*) AS sampled, avg(toInteger(returned)) AS returned, avg(toInteger(repeated)) AS repeated
ORDER BY sampled DESC, source = target DESC, source, target

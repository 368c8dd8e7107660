// The indexes that find nodes by property. One that a constraint owns is unique.
// Columns: label, properties, unique
SHOW RANGE INDEXES YIELD entityType, labelsOrTypes, properties, owningConstraint
WHERE entityType = 'NODE'
RETURN labelsOrTypes[0] AS label, properties, owningConstraint IS NOT NULL AS unique

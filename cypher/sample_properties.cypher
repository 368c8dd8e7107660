// The property names of some nodes of a label, or of some relationships of a type, with a few values of each.
// Columns: name, values, share (of the sample that has it), variety (distinct values in the sample)
MATCH {% if type %}()-[x:{{ type }}]->(){% else %}(x:{{ label }}){% endif +%}
WITH x LIMIT 10000
WITH collect(x) AS sample
UNWIND sample AS x
UNWIND keys(x) AS name
WITH name, collect(DISTINCT x[name]) AS values, toFloat(count(*)) / max(size(sample)) AS share
RETURN name, values[..10] AS values, share, size(values) AS variety
ORDER BY name

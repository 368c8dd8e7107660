{% import "rules.cypher" as rules %}
// What pairs of people have in common. Neighbours are sets. Each node's are collected once, and each pair is asked
// from its smaller end, so a hub costs its degree once a batch.
// Parameters: $nodes (ids); $large and $small (each pair's ends, as places in $nodes); $degrees (distinct neighbours
//   by node id, where above 2); $skip (ids of relationships to step over: hidden ones, loops, strays and those that fail the filter)
// Columns, as lists: by node: neighbours, followees, followers; by pair, for the pairs that touch: all the others
UNWIND $nodes AS wanted
CALL (wanted) {
  MATCH (n) WHERE id(n) = wanted
{% if job.through %}
  MATCH (n)-[r:{{ job.type }}]-(p:{{ job.through }}) WHERE NOT id(r) IN $skip
  CALL (p) { MATCH (p)-[q:{{ job.type }}]-(z) WHERE NOT id(q) IN $skip RETURN z }
  WITH * WHERE z <> n AND {{ rules.key_of("z", job.label, job.key) }} IS NOT NULL
    AND {{ rules.tenant(job, "z") }} = {{ rules.tenant(job, "n") }}
{% else %}
  MATCH (n)-[r:{{ job.type }}]-(z){% if skipping %} WHERE NOT id(r) IN $skip{% endif +%}
{% endif %}
{% if job.undirected %}
  RETURN collect(DISTINCT id(z)) AS around
}
WITH collect(around) AS around
{% else %}
  WITH id(z) AS z, startNode(r) = n AS outward
  RETURN collect(DISTINCT z) AS around, collect(DISTINCT CASE WHEN outward THEN z END) AS followees,
    collect(DISTINCT CASE WHEN NOT outward THEN z END) AS followers
}
WITH collect(around) AS around, collect(followees) AS followees, collect(followers) AS followers
{% endif %}
CALL (*) {
  UNWIND range(0, size($large) - 1) AS pair
  WITH pair, $large[pair] AS a, $small[pair] AS b
  WITH pair, a, b, around[a] AS around_a, around[b] AS around_b
  WITH *, [z IN around_b WHERE z IN around_a] AS common
  WHERE size(common) > 0{% if not job.undirected %} OR $nodes[b] IN around_a{% endif +%}
  WITH *, size(common) AS shared, [z IN common | coalesce($degrees[toString(z)], 2)] AS degrees
{% if not job.undirected %}
    , followees[a] AS out_a, followers[a] AS in_a, followees[b] AS out_b, followers[b] AS in_b
  WITH *, [z IN common WHERE z IN out_a] AS from_a, [z IN common WHERE z IN in_a] AS to_a
  WITH *, size([z IN from_a WHERE z IN out_b]) AS out, size([z IN to_a WHERE z IN in_b]) AS into
{% endif %}
  RETURN collect(pair) AS pairs,
    collect(reduce(sum = 0.0, degree IN degrees | sum + 1 / log(degree))) AS adamic_adar,
    collect(reduce(sum = 0.0, degree IN degrees | sum + 1.0 / degree)) AS resource_allocation,
    collect(shared) AS common_neighbours,
    {{ rules.similarities("shared", "around_a", "around_b", "jaccard", "cosine") }}
{% if not job.undirected %}
    , collect(out) AS common_followees,
    {{ rules.similarities("out", "out_a", "out_b", "jaccard_followees", "cosine_followees") }},
    collect(into) AS common_followers,
    {{ rules.similarities("into", "in_a", "in_b", "jaccard_followers", "cosine_followers") }},
    collect(size([z IN from_a WHERE z IN in_b])) AS paths_from_large,
    collect(size([z IN to_a WHERE z IN out_b])) AS paths_from_small,
    collect($nodes[b] IN out_a) AS link_from_large,
    collect($nodes[b] IN in_a) AS link_from_small
{% endif %}
}
RETURN pairs, adamic_adar, resource_allocation, common_neighbours, jaccard, cosine,
  [nodes IN around | size(nodes)] AS neighbours
{% if not job.undirected %}
  , [nodes IN followees | size(nodes)] AS followees, [nodes IN followers | size(nodes)] AS followers,
  common_followees, jaccard_followees, cosine_followees, common_followers, jaccard_followers, cosine_followers,
  paths_from_large, paths_from_small, link_from_large, link_from_small
{% endif %}

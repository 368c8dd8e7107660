{# Patterns and conditions that queries share. Single letters are variables. #}

{# Whether relationship r has one of the wanted values for every property in the filter. #}
{% macro passes(r, where) -%}
{% if where %}coalesce({% for name, values in where.items() %}{{ r }}.{{ name }} IN {{ values | literal }}{% if not loop.last %} AND {% endif %}{% endfor %}, false){% else %}true{% endif %}
{%- endmacro %}

{# Whether node n must be neither suggested nor named. #}
{% macro hidden(job, n) -%}
({% for label in job.hide.labels %}{{ n }}:{{ label }} OR {% endfor %}
{% for name in job.hide.having %}{{ n }}.{{ name }} IS NOT NULL OR {% endfor %}
{% for name, values in job.hide.where.items() %}coalesce({{ n }}.{{ name }} IN {{ values | literal }}, false) OR {% endfor %}false)
{%- endmacro %}

{# The tenant node of n, or null where it has none or several. #}
{% macro tenant_node(within, n) -%}
{% set tenants %}COLLECT { MATCH ({{ n }}){% for type in within.path %}-[:{{ type }}]-({% if loop.last %}t:{{ within.label }}{% endif %}){% endfor %} RETURN DISTINCT t }{% endset -%}
head([tenants IN [{{ tenants }}] WHERE size(tenants) = 1 | tenants[0]])
{%- endmacro %}

{# What tells n's tenant from all others, and what users call it. #}
{% macro tenant(job, n) -%}
{% if not job.within %}0{% elif job.within.path %}id({{ tenant_node(job.within, n) }}){% else %}{{ n }}.{{ job.within.property }}{% endif %}
{%- endmacro %}

{% macro tenant_name(job, n) -%}
{% if not job.within %}null{% elif job.within.path %}{{ tenant_node(job.within, n) }}.{{ job.within.property }}{% else %}{{ n }}.{{ job.within.property }}{% endif %}
{%- endmacro %}

{# Whether a and b have the same tenant. It does without id(), of which Neo4j would warn an app on every read. #}
{% macro same_tenant(job, a, b) -%}
{% if job.within.path %}{{ tenant_node(job.within, a) }} = {{ tenant_node(job.within, b) }}{% else %}{{ tenant(job, a) }} = {{ tenant(job, b) }}{% endif %}
{%- endmacro %}

{# Whether n may be shown to a: not hidden, and in a's tenant. #}
{% macro visible_to(job, a, n) -%}
{{ a }} <> {{ n }}
{%- if job.hide.anyone %} AND NOT {{ hidden(job, n) }}{% endif %}
{%- if job.within %} AND {{ same_tenant(job, a, n) }}{% endif %}
{%- endmacro %}

{# Whether relationship x between a and another node bars the two. n's own accepted link to a does not, where links
   have a direction; with `links`, no accepted link does. #}
{% macro bars(job, a, x, links) -%}
NOT type({{ x }}) IN {{ job.harmless_types | literal }}
{%- for spec in job.barring_evidence %} AND NOT (type({{ x }}) = {{ spec.type | literal }} AND {{ passes(x, spec.where) }}){% endfor %}
{%- if (links or not job.undirected) and not job.through %} AND NOT (type({{ x }}) = {{ job.type | literal }}
{%- if job.where %} AND {{ passes(x, job.where) }}{% endif %}
{%- if not links %} AND endNode({{ x }}) = {{ a }}{% endif %}){% endif %}
{%- endmacro %}

{# Whether n may be named to a as a mutual connection. #}
{% macro may_name(job, a, n) -%}
{{ visible_to(job, a, n) }}
  AND NOT EXISTS { MATCH ({{ a }})-[x]-({{ n }}) WHERE {{ bars(job, a, "x", true) }} }
{%- endmacro %}

{# Binds `barred` to all whom a relationship bars from a, or to those `among` a list of ids: one walk, for when many
   targets are checked. #}
{% macro collect_barred(job, a, among=none) -%}
CALL ({{ a }}{% if among %}, {{ among }}{% endif %}) {
  MATCH ({{ a }})-[x]-(z)
  WHERE {% if among %}CASE WHEN id(z) IN {{ among }} THEN {% endif %}{{ bars(job, a, "x", job.repeat) }}{% if among %} END{% endif +%}
  RETURN collect(DISTINCT id(z)) AS barred
}
{%- endmacro %}

{# The one rule for whether b may be suggested to a; `collected` says that collect_barred came before.
   trainer/rule.py applies the same to a snapshot. #}
{% macro may_suggest(job, a, b, collected=false) -%}
{{ visible_to(job, a, b) }}{% if not collected %} AND {{ key_of(b, job.target_label, job.target_key) }} IS NOT NULL{% endif +%}
  AND NOT {% if collected %}id({{ b }}) IN barred{% else %}EXISTS { MATCH ({{ a }})-[x]-({{ b }}) WHERE {{ bars(job, a, "x", job.repeat) }} }{% endif %}
{%- if job.through and not job.repeat +%}
  AND NOT EXISTS {
    MATCH ({{ a }})-[:{{ job.type }}]-(p:{{ job.through }})
    WHERE EXISTS { MATCH ({{ b }})-[:{{ job.type }}]-(p) }
  }{% endif %}
{%- endmacro %}

{# Whether s is one of the job's own suggestions. #}
{% macro is_own(name, s) -%}
CASE WHEN {{ s }}:SUGGESTED THEN {{ s }}.job END = {{ name | literal }}
{%- endmacro %}

{# An accepted link between n and z, in either direction; r and q name its steps. #}
{% macro linked(job, n, z, r, q, p) -%}
{% if job.through %}({{ n }})-[{{ r }}:{{ job.type }}]-({{ p }}:{{ job.through }})-[{{ q }}:{{ job.type }}]-({{ z }}){% else %}({{ n }})-[{{ r }}:{{ job.type }}]-({{ z }}){% endif %}
{%- if job.where %} WHERE {{ passes(r, job.where) }}{% if job.through %} AND {{ passes(q, job.where) }}{% endif %}{% endif %}
{%- endmacro %}

{# Finds person n by $key, and by $tenant where keys are unique only inside one; or by those of a `chosen` person. #}
{% macro person(job, n, chosen=none) -%}
MATCH ({{ n }}:{{ job.label }} { {{- job.key }}: {% if chosen %}{{ chosen.key | literal }}{% else %}$key{% endif %}})
{%- if job.within %} WHERE {{ tenant_name(job, n) }} = {% if chosen %}{{ chosen.tenant | literal }}{% else %}$tenant{% endif %}{% endif %}
{%- endmacro %}

{# Finds person a, and in a's tenant the node b whose key is $other. #}
{% macro pair(job) -%}
{{ person(job, "a") }}
MATCH (b:{{ job.target_label }} { {{- job.target_key }}: $other})
{%- if job.within %} WHERE {{ same_tenant(job, "a", "b") }}{% endif %}
{%- endmacro %}

{# Finds each z who is linked to both a and b, by the paths `first` and `second`, and may be named to a. #}
{% macro mutual(job) -%}
MATCH first = {{ linked(job, "a", "z", "r", "q", "p") }}
MATCH second = {{ linked(job, "z", "b", "u", "v", "o") }}
WITH * WHERE z <> b AND {{ key_of("z", job.label, job.key) }} IS NOT NULL AND {{ may_name(job, "a", "z") }}
{%- endmacro %}

{# A stored time t as a number or as text, which the driver reads far faster than its temporal types. #}
{% macro plain_time(t) -%}
CASE
    WHEN {{ t }} IS :: INTEGER | FLOAT | STRING THEN coalesce({{ t }}, '')
    WHEN {{ t }} IS :: ZONED DATETIME THEN {{ t }}.epochMillis / 1000.0
    WHEN {{ t }} IS :: LOCAL DATETIME THEN datetime({datetime: {{ t }}, timezone: 'UTC'}).epochMillis / 1000.0
    WHEN {{ t }} IS :: DATE THEN datetime({date: {{ t }}, timezone: 'UTC'}).epochSeconds
    ELSE 'a value of type ' + valueType({{ t }})
  END
{%- endmacro %}

{# The key of n, or null without the label. The planner cannot see through CASE, so it keeps its seek by id. #}
{% macro key_of(n, label, key) -%}
CASE WHEN {{ n }}:{{ label }} THEN {{ n }}.{{ key }} END
{%- endmacro %}

{# Collects the Jaccard and the cosine similarity of sets a and b, given how many items they share. The tiny term
   makes 0 / 0 zero, at less cost than CASE. #}
{% macro similarities(shared, a, b, jaccard, cosine) -%}
collect({{ shared }} / (size({{ a }}) + size({{ b }}) - {{ shared }} + 1e-99)) AS {{ jaccard }},
    collect({{ shared }} / sqrt(size({{ a }}) * size({{ b }}) + 1e-99)) AS {{ cosine }}
{%- endmacro %}

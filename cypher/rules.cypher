{# Patterns and conditions that queries share. Single letters are variables. #}

{# Whether relationship r has one of the wanted values for every property in the filter. #}
{% macro passes(r, where) -%}
{% if where %}coalesce({% for name, values in where.items() %}{{ r }}.{{ name }} IN {{ values | literal }}{% if not loop.last %} AND {% endif %}{% endfor %}, false){% else %}true{% endif %}
{%- endmacro %}

{# Whether node n must be neither suggested nor named. #}
{% macro hidden(job, n) -%}
({% for label in job.hide.labels %}{{ n }}:{{ label }} OR {% endfor %}
{% for name, values in job.hide.where.items() %}coalesce({{ n }}.{{ name }} IN {{ values | literal }}, false) OR {% endfor %}false)
{%- endmacro %}

{# The tenant node of n, or null where it has none or several. #}
{% macro tenant_node(within, n) -%}
head(COLLECT { MATCH ({{ n }}){% for type in within.path %}-[:{{ type }}]-({% if loop.last %}t:{{ within.label }}{% endif %}){% endfor %} WITH collect(DISTINCT t) AS tenants WHERE size(tenants) = 1 RETURN tenants[0] })
{%- endmacro %}

{# What tells n's tenant from all others, and what users call it. #}
{% macro tenant(job, n) -%}
{% if not job.within %}0{% elif job.within.path %}id({{ tenant_node(job.within, n) }}){% else %}{{ n }}.{{ job.within.property }}{% endif %}
{%- endmacro %}

{% macro tenant_name(job, n) -%}
{% if not job.within %}null{% elif job.within.path %}{{ tenant_node(job.within, n) }}.{{ job.within.property }}{% else %}{{ n }}.{{ job.within.property }}{% endif %}
{%- endmacro %}

{# Whether n may be shown to a: not hidden, and in a's tenant. #}
{% macro visible_to(job, a, n) -%}
{{ a }} <> {{ n }}
{%- if job.hide.labels or job.hide.where %} AND NOT {{ hidden(job, n) }}{% endif %}
{%- if job.within %} AND {{ tenant(job, a) }} = {{ tenant(job, n) }}{% endif %}
{%- endmacro %}

{# Whether nothing stands between a and n. With `links` all accepted links are let through, else only n's to a. #}
{% macro unbarred(job, a, n, links=false) -%}
NOT EXISTS {
    MATCH ({{ a }})-[x]-({{ n }}) WHERE NOT type(x) IN {{ job.harmless_types | literal }}
    {%- if links or not job.undirected %} AND NOT (x:{{ job.type }}
    {%- if job.where %} AND {{ passes("x", job.where) }}{% endif %}
    {%- if not links %} AND startNode(x) = {{ n }}{% endif %}){% endif +%}
  }
{%- endmacro %}

{# The one rule for whether b may be suggested to a. trainer/rule.py applies it to a snapshot. #}
{% macro may_suggest(job, a, b) -%}
{{ visible_to(job, a, b) }} AND {{ unbarred(job, a, b, job.repeat) }}
{%- if job.through and (job.where or not job.repeat) %} AND NOT EXISTS {
    MATCH ({{ a }})-[x:{{ job.type }}]-(p:{{ job.through }})
    WHERE EXISTS { MATCH ({{ b }})-[y:{{ job.type }}]-(p){% if job.repeat %} WHERE NOT ({{ passes("x", job.where) }} AND {{ passes("y", job.where) }}){% endif %} }
  }{% endif %}
{%- endmacro %}

{# Finds person n by $key, and by $tenant where keys are unique only inside one. #}
{% macro person(job, n) -%}
MATCH ({{ n }}:{{ job.label }} { {{- job.key }}: $key})
{%- if job.within %} WHERE {{ tenant_name(job, n) }} = $tenant{% endif %}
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

{# Collects the Jaccard and the cosine similarity of sets a and b, given how many items they share. #}
{% macro similarities(shared, a, b, jaccard, cosine) -%}
collect(CASE {{ shared }} WHEN 0 THEN 0 ELSE toFloat({{ shared }}) / (size({{ a }}) + size({{ b }}) - {{ shared }}) END) AS {{ jaccard }},
    collect(CASE {{ shared }} WHEN 0 THEN 0 ELSE {{ shared }} / sqrt(size({{ a }}) * size({{ b }})) END) AS {{ cosine }}
{%- endmacro %}

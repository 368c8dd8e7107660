CREATE INDEX FOR (n:{{ label }}) ON (n.{{ key }})
{# Printed as advice for a key that has no index; linkcast never runs it. #}

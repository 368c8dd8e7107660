:style
node { diameter: 56px; color: #C9D3DF; border-color: #9AA8B8; border-width: 2px; text-color-internal: #1B2733; font-size: 10px; }
{% if job.label.isalnum() %}
node.{{ job.label | safe }} { color: #C9D3DF; border-color: #9AA8B8; text-color-internal: #1B2733; }
{% endif %}
relationship { color: #B4BCC6; shaft-width: 1px; font-size: 8px; padding: 3px; text-color-external: #5A6572; text-color-internal: #FFFFFF; caption: '<type>'; }
relationship.SUGGESTED { color: #E8590C; shaft-width: 3px; font-size: 11px; text-color-external: #C2410C; caption: '{score}'; }
{# For Neo4j Browser: draws SUGGESTED apart from real links, captioned by score. Paste it as it is. #}

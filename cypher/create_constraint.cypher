// Make the key of a label that `load` is about to create unique, which also indexes it.
CREATE CONSTRAINT IF NOT EXISTS FOR (n:{{ label }}) REQUIRE n.{{ key }} IS UNIQUE

# With Neo4j:           NEO4J_PASSWORD=... docker compose up
# For another database: NEO4J_URI=... NEO4J_PASSWORD=... docker compose up --no-deps scheduler
# Both need a linkcast.toml with a [schedule] beside this file.
services:
  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD, of at least 8 characters}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12

  scheduler:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: ${NEO4J_URI:-bolt://neo4j:7687}
      NEO4J_USERNAME: ${NEO4J_USERNAME:-neo4j}
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD}
      NEO4J_DATABASE: ${NEO4J_DATABASE:-}
      LINKCAST_METRICS_PORT: "9464"
      LINKCAST_METRICS_HOST: 0.0.0.0 # Inside the container; the port below is published on loopback only.
    ports:
      - 127.0.0.1:9464:9464
    read_only: true
    volumes:
      - type: bind
        source: ./linkcast.toml
        target: /config/linkcast.toml
        read_only: true
        bind:
          create_host_path: false
      - scheduler-tmp:/tmp # Keeps the compiled loops between restarts.
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9464/health')"]
      interval: 1m
      start_period: 1m

volumes:
  neo4j-data:
  scheduler-tmp:

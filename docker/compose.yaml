name: citewalk

services:
  neo4j:
    image: neo4j:5.26.30
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: ["CMD-SHELL", 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#*/}" "RETURN 1"']
      interval: 5s
      timeout: 20s
      retries: 30

  citewalk:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      CITEWALK_DB: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more}
    volumes:
      - ${CITEWALK_DATA:-./data}:/data:ro
      - cache:/home/citewalk/.cache
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  graph:
  cache:

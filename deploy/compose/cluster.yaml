# Two nodes on PostgreSQL with emulated tables, for trying a failover. It has no TLS and no tokens, so it
# publishes on loopback only.
#
#   docker compose -f deploy/compose/cluster.yaml up --build
#   docker compose -f deploy/compose/cluster.yaml kill node1
#
# Consoles http://localhost:8080 and :8081, Grafana http://localhost:3000, Prometheus http://localhost:9090.
name: cutcard-cluster

x-password: &password ${POSTGRES_PASSWORD:-only-for-a-trial}

x-node: &node
  extends: {file: parts.yaml, service: cutcard}
  environment:
    PGPASSWORD: *password
  volumes:
    - ./cluster.toml:/etc/cutcard/cutcard.toml:ro
    - key:/var/lib/cutcard
  networks: [default, database]
  depends_on:
    postgres: {condition: service_healthy}

services:
  node1:
    <<: *node
    hostname: node1
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]

  node2:
    <<: *node
    hostname: node2
    # Two builds of one tag would race.
    image: cutcard-node2:0.2.0
    ports: ["127.0.0.1:50052:50051", "127.0.0.1:8081:8080"]

  postgres:
    image: postgres:15.14-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: cutcard
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # Over TCP, since the server that first sets the database up listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cutcard]
      interval: 2s
      retries: 30

  prometheus:
    extends: {file: parts.yaml, service: prometheus}
    volumes: ["./prometheus-cluster.yml:/etc/prometheus/prometheus.yml:ro"]

  grafana:
    extends: {file: parts.yaml, service: grafana}

networks:
  database: {internal: true}

volumes:
  key:
  postgres:
  prometheus:
  grafana:

# The demo, with Prometheus and Grafana. It has no TLS and no tokens, so it publishes on loopback only.
#
#   docker compose -f deploy/compose/compose.yaml up --build
#
# Console http://localhost:8080, Grafana http://localhost:3000, Prometheus http://localhost:9090.
name: cutcard-demo

services:
  cutcard:
    extends: {file: parts.yaml, service: cutcard}
    command:
      - demo
      - --tables=6
      - --slips=0.02
      - --data=/var/lib/cutcard
      - --listen=0.0.0.0:50051
      - --http=0.0.0.0:8080
      - --metrics=0.0.0.0:9464
      - --insecure
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
    volumes: ["journal:/var/lib/cutcard"]

  prometheus:
    extends: {file: parts.yaml, service: prometheus}

  grafana:
    extends: {file: parts.yaml, service: grafana}

volumes:
  journal:
  prometheus:
  grafana:

apiVersion: 1
datasources:
  - name: Prometheus
    uid: cutcard-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    jsonData:
      # No less than the scrape interval, or short rates come out empty.
      timeInterval: 15s

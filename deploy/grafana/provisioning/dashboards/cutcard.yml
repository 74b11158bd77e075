apiVersion: 1
providers:
  - name: cutcard
    folder: cutcard
    type: file
    options:
      path: /etc/grafana/dashboards/cutcard

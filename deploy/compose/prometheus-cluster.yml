global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - cutcard/recording.yml
  - cutcard/alerts.yml

scrape_configs:
  - job_name: cutcard
    static_configs:
      - targets: [node1:9464, node2:9464]

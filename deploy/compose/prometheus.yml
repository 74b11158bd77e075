global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - cutcard/recording.yml
  - cutcard/alerts.yml

scrape_configs:
  - job_name: cutcard
    static_configs:
      - targets: [cutcard:9464]

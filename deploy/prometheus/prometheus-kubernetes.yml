# Scrapes the nodes of deploy/kubernetes, ready or not, from a Prometheus in the namespace "monitoring".
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - recording.yml
  - alerts.yml

scrape_configs:
  - job_name: cutcard
    dns_sd_configs:
      - names: [_metrics._tcp.cutcard-nodes.cutcard.svc.cluster.local]
    relabel_configs:
      - {source_labels: [__address__], regex: '([^.]+)\..*', target_label: instance}

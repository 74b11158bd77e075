# Scrapes a service on the same computer. Give each installation a job whose name starts with "cutcard", and
# list all of its nodes: the rules and the dashboards add up by job.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - recording.yml
  - alerts.yml

scrape_configs:
  - job_name: cutcard
    static_configs:
      - targets: [127.0.0.1:9464]

# Nobody is told of an alert until an Alertmanager is named here.
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: [127.0.0.1:9093]

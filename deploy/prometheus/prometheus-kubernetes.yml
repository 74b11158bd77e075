# Scrapes the nodes of deploy/kubernetes. Prometheus needs the right to list and watch pods there.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - recording.yml
  - alerts.yml

scrape_configs:
  - job_name: cutcard
    kubernetes_sd_configs:
      - role: pod
        namespaces: {names: [cutcard]}
        selectors: [{role: pod, label: app.kubernetes.io/name=cutcard}]
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep}
      # The name outlasts a restart, and the address does not.
      - {source_labels: [__meta_kubernetes_pod_name], target_label: instance}

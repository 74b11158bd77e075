# promtool test rules deploy/prometheus/alerts.test.yml
# A sample is a minute apart. Each case also has series that come close and must not fire.
rule_files: [recording.yml, alerts.yml]
evaluation_interval: 1m
# As in a running Prometheus, an alert sees what was last recorded.
group_eval_order:
  - cutcard-floor
  - cutcard-service
  - cutcard-return
  - cutcard-floor-alerts
  - cutcard-wallet-alerts
  - cutcard-service-alerts

tests:
  - name: a halt is timed across a change of node, and a short one is left to the pit
    interval: 1m
    input_series:
      - {series: 'cutcard_table_halted{job="cutcard", instance="a", table="bj1"}', values: 0 1 stale}
      - {series: 'cutcard_table_halted{job="cutcard", instance="b", table="bj1"}', values: _ _ 1 1 0}
      - {series: 'cutcard_table_halted{job="cutcard", instance="a", table="bj2"}', values: 0 1 1 0 0}
    alert_rule_test:
      - {eval_time: 2m, alertname: CutcardTableHalted, exp_alerts: []}
      - eval_time: 3m
        alertname: CutcardTableHalted
        exp_alerts:
          - exp_labels: {job: cutcard, table: bj1, severity: critical}
            exp_annotations:
              summary: Table bj1 has waited over 2 minutes for a supervisor.
              runbook_url: docs/monitoring.md#cutcardtablehalted
      - {eval_time: 4m, alertname: CutcardTableHalted, exp_alerts: []}

  - name: a proposal that nobody answers
    interval: 1m
    input_series:
      - {series: 'cutcard_table_proposals{job="cutcard", instance="a", table="bj1"}', values: 1x20}
      - {series: 'cutcard_table_proposals{job="cutcard", instance="a", table="bj2"}', values: 1x10 0x10}
    alert_rule_test:
      - {eval_time: 14m, alertname: CutcardProposalWaiting, exp_alerts: []}
      - eval_time: 16m
        alertname: CutcardProposalWaiting
        exp_alerts:
          - exp_labels: {job: cutcard, table: bj1, severity: warning}
            exp_annotations:
              summary: Table bj1 has waited 15 minutes for a second supervisor.
              runbook_url: docs/monitoring.md#cutcardproposalwaiting

  - name: one node's clock is enough
    interval: 1m
    input_series:
      - {series: 'cutcard_clock_suspect{job="cutcard", instance="a"}', values: 0 1}
      - {series: 'cutcard_clock_suspect{job="cutcard", instance="b"}', values: 0 0}
    alert_rule_test:
      - {eval_time: 0m, alertname: CutcardClockJumped, exp_alerts: []}
      - eval_time: 1m
        alertname: CutcardClockJumped
        exp_alerts:
          - exp_labels: {job: cutcard, severity: warning}
            exp_annotations:
              summary: A node's clock has jumped in the last 24 hours.
              runbook_url: docs/monitoring.md#cutcardclockjumped

  - name: a reader matters only at an open table
    interval: 1m
    input_series:
      - {series: 'cutcard_reader_up{job="cutcard", instance="a", table="bj1"}', values: 1 0 0 1}
      - {series: 'cutcard_table_open{job="cutcard", instance="a", table="bj1"}', values: 1x3}
      - {series: 'cutcard_reader_up{job="cutcard", instance="a", table="closed"}', values: 0x3}
      - {series: 'cutcard_table_open{job="cutcard", instance="a", table="closed"}', values: 0x3}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardReaderDown, exp_alerts: []}
      - eval_time: 2m
        alertname: CutcardReaderDown
        exp_alerts:
          - exp_labels: {job: cutcard, table: bj1, severity: critical}
            exp_annotations:
              summary: Table bj1 is open and has no reader.
              runbook_url: docs/monitoring.md#cutcardreaderdown
      - {eval_time: 3m, alertname: CutcardReaderDown, exp_alerts: []}

  - name: a round stalls only with stakes on it and no other cause
    interval: 1m
    input_series:
      - {series: 'cutcard_round_progress_timestamp_seconds{job="cutcard", instance="a", table="bj1"}', values: 1x5 360}
      - {series: 'cutcard_round_progress_timestamp_seconds{job="cutcard", instance="a", table="moving"}', values: 1+60x6}
      - {series: 'cutcard_round_progress_timestamp_seconds{job="cutcard", instance="a", table="empty"}', values: 0x6}
      - {series: 'cutcard_round_progress_timestamp_seconds{job="cutcard", instance="a", table="halted"}', values: 1x6}
      - {series: 'cutcard_table_halted{job="cutcard", instance="a", table="halted"}', values: 1x6}
      - {series: 'cutcard_round_progress_timestamp_seconds{job="cutcard", instance="a", table="unplugged"}', values: 1x6}
      - {series: 'cutcard_reader_up{job="cutcard", instance="a", table="unplugged"}', values: 0x6}
      - {series: 'cutcard_table_open{job="cutcard", instance="a", table="unplugged"}', values: 1x6}
      - {series: 'cutcard_store_up{job="cutcard", instance="a"}', values: 1x6}
      - {series: 'cutcard_round_progress_timestamp_seconds{job="cutcard-2", instance="a", table="waiting"}', values: 1x6}
      - {series: 'cutcard_store_up{job="cutcard-2", instance="a"}', values: 0x6}
    alert_rule_test:
      - {eval_time: 2m, alertname: CutcardRoundStalled, exp_alerts: []}
      - eval_time: 5m
        alertname: CutcardRoundStalled
        exp_alerts:
          - exp_labels: {job: cutcard, table: bj1, severity: critical}
            exp_annotations:
              summary: The round at table bj1 has stakes on it and is not moving.
              runbook_url: docs/monitoring.md#cutcardroundstalled
      - {eval_time: 6m, alertname: CutcardRoundStalled, exp_alerts: []}

  - name: slips jump against what is usual on the floor, here 1 in 10 rounds
    interval: 1m
    input_series:
      - {series: 'cutcard_irregularities_total{job="cutcard", instance="a", code="overdraw"}', values: 0+0.4x60 25+1.4x20}
      - {series: 'cutcard_rounds_total{job="cutcard", instance="a", table="bj1"}', values: 0+1x80}
      - {series: 'cutcard_table_irregularities_total{job="cutcard", instance="a", table="bj1"}', values: 0+0.1x60 7+1x20}
      - {series: 'cutcard_rounds_total{job="cutcard", instance="a", table="busy"}', values: 0+3x80}
      - {series: 'cutcard_table_irregularities_total{job="cutcard", instance="a", table="busy"}', values: 0+0.3x80}
      - {series: 'cutcard_table_irregularities_total{job="cutcard", instance="a", table="few"}', values: 0x60 4x20}
    alert_rule_test:
      - {eval_time: 60m, alertname: CutcardSlipsJump, exp_alerts: []}
      - eval_time: 80m
        alertname: CutcardSlipsJump
        exp_alerts:
          - exp_labels: {job: cutcard, table: bj1, severity: warning}
            exp_annotations:
              summary: Table bj1 has far more slips than is usual on this floor.
              runbook_url: docs/monitoring.md#cutcardslipsjump

  - name: one card that came out twice is enough, and other irregularities are not
    interval: 1m
    input_series:
      - {series: 'cutcard_irregularities_total{job="cutcard", instance="a", code="returned_card"}', values: 0x5 1x5}
      - {series: 'cutcard_irregularities_total{job="cutcard", instance="a", code="misread"}', values: 0+1x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutcardSuspectCard, exp_alerts: []}
      - eval_time: 8m
        alertname: CutcardSuspectCard
        exp_alerts:
          - exp_labels: {job: cutcard, code: returned_card, severity: warning}
            exp_annotations:
              summary: A table halted on returned_card, which is a sign of cheating.
              runbook_url: docs/monitoring.md#cutcardsuspectcard

  - name: five slips are enough with no history
    interval: 1m
    input_series:
      - {series: 'cutcard_table_irregularities_total{job="cutcard", instance="a", table="bj1"}', values: 0+1x9}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutcardSlipsJump, exp_alerts: []}
      - eval_time: 9m
        alertname: CutcardSlipsJump
        exp_alerts:
          - exp_labels: {job: cutcard, table: bj1, severity: warning}
            exp_annotations:
              summary: Table bj1 has far more slips than is usual on this floor.
              runbook_url: docs/monitoring.md#cutcardslipsjump

  - name: of 60,000 seats, only a return far from the band for its own variance fires
    interval: 1m
    input_series:
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="EUR"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="EUR"}', values: 0+2120000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="EUR"}', values: 0+2000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="EUR"}', values: 0+4000000000x30}
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="GBP"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="GBP"}', values: 0+1760000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="GBP"}', values: 0+2000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="GBP"}', values: 0+4000000000x30}
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="USD"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="USD"}', values: 0+1980000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="USD"}', values: 0+2000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="USD"}', values: 0+4000000000x30}
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="LUCKY"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="LUCKY"}', values: 0+2040000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="LUCKY"}', values: 0+2000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="LUCKY"}', values: 0+4000000000x30}
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="SIDEBETS"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="SIDEBETS"}', values: 0+2120000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="SIDEBETS"}', values: 0+2000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="SIDEBETS"}', values: 0+40000000000x30}
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="STEADY"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="STEADY"}', values: 0+2020000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="STEADY"}', values: 0+2000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="STEADY"}', values: 0+1x30}
      - {series: 'cutcard_stakes_total{job="cutcard", instance="a", currency="WHALE"}', values: 0+2000000x30}
      - {series: 'cutcard_payouts_total{job="cutcard", instance="a", currency="WHALE"}', values: 0+4000000x30}
      - {series: 'cutcard_stakes_squared_total{job="cutcard", instance="a", currency="WHALE"}', values: 0+200000000000x30}
      - {series: 'cutcard_round_net_squared_total{job="cutcard", instance="a", currency="WHALE"}', values: 0+4000000000x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: CutcardReturnOutOfBand, exp_alerts: []}
      - eval_time: 30m
        alertname: CutcardReturnOutOfBand
        exp_alerts:
          - exp_labels: {job: cutcard, currency: EUR, window: 1d, severity: warning}
            exp_annotations:
              summary: The return in EUR over 1d is 106%, which chance does not explain.
              runbook_url: docs/monitoring.md#cutcardreturnoutofband
          - exp_labels: {job: cutcard, currency: EUR, window: 7d, severity: warning}
            exp_annotations:
              summary: The return in EUR over 7d is 106%, which chance does not explain.
              runbook_url: docs/monitoring.md#cutcardreturnoutofband
          - exp_labels: {job: cutcard, currency: GBP, window: 1d, severity: warning}
            exp_annotations:
              summary: The return in GBP over 1d is 88%, which chance does not explain.
              runbook_url: docs/monitoring.md#cutcardreturnoutofband
          - exp_labels: {job: cutcard, currency: GBP, window: 7d, severity: warning}
            exp_annotations:
              summary: The return in GBP over 7d is 88%, which chance does not explain.
              runbook_url: docs/monitoring.md#cutcardreturnoutofband

  - name: an old transfer is stuck unless one is parked
    interval: 1m
    input_series:
      - {series: 'cutcard_outbox_oldest_seconds{job="cutcard", instance="a"}', values: 0+60x4 0}
      - {series: 'cutcard_outbox_parked{job="cutcard", instance="a"}', values: 0x5}
      - {series: 'cutcard_outbox_oldest_seconds{job="cutcard", instance="b"}', values: 0+60x5}
      - {series: 'cutcard_outbox_parked{job="cutcard", instance="b"}', values: 1x5}
    alert_rule_test:
      - {eval_time: 2m, alertname: CutcardOutboxStuck, exp_alerts: []}
      - eval_time: 4m
        alertname: CutcardOutboxStuck
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: critical}
            exp_annotations:
              summary: Wins or refunds on a are not reaching the wallet.
              runbook_url: docs/monitoring.md#cutcardoutboxstuck
      - {eval_time: 5m, alertname: CutcardOutboxStuck, exp_alerts: []}

  - name: parked transfers are counted over the nodes
    interval: 1m
    input_series:
      - {series: 'cutcard_outbox_parked{job="cutcard", instance="a"}', values: 0 1 0}
      - {series: 'cutcard_outbox_parked{job="cutcard", instance="b"}', values: 0 2 0}
    alert_rule_test:
      - {eval_time: 0m, alertname: CutcardTransfersParked, exp_alerts: []}
      - eval_time: 1m
        alertname: CutcardTransfersParked
        exp_alerts:
          - exp_labels: {job: cutcard, severity: critical}
            exp_annotations:
              summary: 'Transfers that the wallet refused wait for a supervisor: 3.'
              runbook_url: docs/monitoring.md#cutcardtransfersparked
      - {eval_time: 2m, alertname: CutcardTransfersParked, exp_alerts: []}

  - name: the wallet fails by errors, not by refusals or one stray timeout
    interval: 1m
    input_series:
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="a", call="bet", result="ok"}', values: 0+40x9}
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="a", call="bet", result="timeout"}', values: 0+10x9}
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="poor", call="bet", result="refused"}', values: 0+50x9}
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="poor", call="bet", result="error"}', values: 0+2x9}
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="idle", call="bet", result="timeout"}', values: 0x4 1x4}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardWalletFailing, exp_alerts: []}
      - eval_time: 9m
        alertname: CutcardWalletFailing
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: critical}
            exp_annotations:
              summary: Over a tenth of the calls from a to the wallet fail.
              runbook_url: docs/monitoring.md#cutcardwalletfailing

  - name: one operator's trouble is not hidden by another's, nor by another's health
    interval: 1m
    input_series:
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="a", operator="north", result="ok"}', values: 0+900x9}
      - {series: 'cutcard_outbox_parked{job="cutcard", instance="a", operator="north"}', values: 2x9}
      - {series: 'cutcard_wallet_requests_total{job="cutcard", instance="a", operator="south", result="timeout"}', values: 0+5x9}
      - {series: 'cutcard_outbox_parked{job="cutcard", instance="a", operator="south"}', values: 0x9}
      - {series: 'cutcard_outbox_oldest_seconds{job="cutcard", instance="a", operator="south"}', values: 0+60x9}
    alert_rule_test:
      - eval_time: 9m
        alertname: CutcardWalletFailing
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, operator: south, severity: critical}
            exp_annotations:
              summary: Over a tenth of the calls from a to the wallet of south fail.
              runbook_url: docs/monitoring.md#cutcardwalletfailing
      - eval_time: 9m
        alertname: CutcardOutboxStuck
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, operator: south, severity: critical}
            exp_annotations:
              summary: Wins or refunds on a are not reaching the wallet of south.
              runbook_url: docs/monitoring.md#cutcardoutboxstuck
      - eval_time: 9m
        alertname: CutcardTransfersParked
        exp_alerts:
          - exp_labels: {job: cutcard, operator: north, severity: critical}
            exp_annotations:
              summary: 'Transfers that the wallet of north refused wait for a supervisor: 2.'
              runbook_url: docs/monitoring.md#cutcardtransfersparked

  - name: a gaming day that stays open, and not one that is closed a little late
    interval: 1m
    input_series:
      - {series: 'cutcard_gaming_day_overdue{job="cutcard", instance="a", operator="north"}', values: 1x70}
      - {series: 'cutcard_gaming_day_overdue{job="cutcard", instance="a", operator="south"}', values: 1x10 0x59}
    alert_rule_test:
      - {eval_time: 30m, alertname: CutcardGamingDayOverdue, exp_alerts: []}
      - eval_time: 65m
        alertname: CutcardGamingDayOverdue
        exp_alerts:
          - exp_labels: {job: cutcard, operator: north, severity: warning}
            exp_annotations:
              summary: A gaming day of north ended over an hour ago, and is not closed.
              runbook_url: docs/monitoring.md#cutcardgamingdayoverdue

  - name: a witness that has stopped, and not one that another node has heard from
    interval: 1m
    input_series:
      - {series: 'cutcard_witness_cosigned_timestamp_seconds{job="cutcard", instance="a", witness="lab"}', values: 0+60x4 240x10}
      - {series: 'cutcard_witness_cosigned_timestamp_seconds{job="cutcard", instance="a", witness="state"}', values: 0x15}
      - {series: 'cutcard_witness_cosigned_timestamp_seconds{job="cutcard", instance="b", witness="state"}', values: 0+60x15}
    alert_rule_test:
      - {eval_time: 6m, alertname: CutcardWitnessBehind, exp_alerts: []}
      - eval_time: 9m
        alertname: CutcardWitnessBehind
        exp_alerts:
          - exp_labels: {job: cutcard, witness: lab, severity: warning}
            exp_annotations:
              summary: The witness lab has cosigned nothing new for over two minutes.
              runbook_url: docs/monitoring.md#cutcardwitnessbehind

  - name: archiving that keeps failing, and not one run that fails
    interval: 1m
    input_series:
      - {series: 'cutcard_archive_failing{job="cutcard", instance="a"}', values: 1x180}
      - {series: 'cutcard_archive_failing{job="cutcard", instance="b"}', values: 1x60 0x119}
    alert_rule_test:
      - {eval_time: 60m, alertname: CutcardArchiveFailing, exp_alerts: []}
      - eval_time: 160m
        alertname: CutcardArchiveFailing
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: warning}
            exp_annotations:
              summary: a cannot move old records to the archive.
              runbook_url: docs/monitoring.md#cutcardarchivefailing

  - name: a node that is down, and not one that restarts or another job's
    interval: 1m
    input_series:
      - {series: 'up{job="cutcard", instance="a"}', values: 1 0 0 1}
      - {series: 'up{job="cutcard", instance="b"}', values: 1 0 1 1}
      - {series: 'up{job="other", instance="a"}', values: 0x3}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardDown, exp_alerts: []}
      - eval_time: 2m
        alertname: CutcardDown
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: critical}
            exp_annotations:
              summary: a does not answer Prometheus.
              runbook_url: docs/monitoring.md#cutcarddown
      - {eval_time: 3m, alertname: CutcardDown, exp_alerts: []}

  - name: no node is left to scrape
    interval: 1m
    input_series:
      - {series: 'up{job="cutcard", instance="a"}', values: 1 stale}
    alert_rule_test:
      - {eval_time: 0m, alertname: CutcardDown, exp_alerts: []}
      - eval_time: 3m
        alertname: CutcardDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: cutcard does not answer Prometheus.
              runbook_url: docs/monitoring.md#cutcarddown

  - name: the store is away
    interval: 1m
    input_series:
      - {series: 'cutcard_store_up{job="cutcard", instance="a"}', values: 1 0 0 1}
      - {series: 'cutcard_store_up{job="cutcard", instance="b"}', values: 1 0 1 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardStoreAway, exp_alerts: []}
      - eval_time: 2m
        alertname: CutcardStoreAway
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: critical}
            exp_annotations:
              summary: a cannot reach its store, so its tables wait.
              runbook_url: docs/monitoring.md#cutcardstoreaway
      - {eval_time: 3m, alertname: CutcardStoreAway, exp_alerts: []}

  - name: a table is unserved, as seen by a node that has its store
    interval: 1m
    input_series:
      - {series: 'cutcard_tables_unserved{job="cutcard", instance="a"}', values: 0 2 2 0}
      - {series: 'cutcard_store_up{job="cutcard", instance="a"}', values: 1x3}
      - {series: 'cutcard_tables_unserved{job="cutcard", instance="b"}', values: 9x3}
      - {series: 'cutcard_store_up{job="cutcard", instance="b"}', values: 0x3}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardTableUnserved, exp_alerts: []}
      - eval_time: 2m
        alertname: CutcardTableUnserved
        exp_alerts:
          - exp_labels: {job: cutcard, severity: critical}
            exp_annotations:
              summary: 'Tables that no node runs: 2.'
              runbook_url: docs/monitoring.md#cutcardtableunserved
      - {eval_time: 3m, alertname: CutcardTableUnserved, exp_alerts: []}

  - name: damage stops a table, or turns a call away
    interval: 1m
    input_series:
      - {series: 'cutcard_table_damaged{job="cutcard", instance="a", table="bj1"}', values: _ _ 1}
      - {series: 'cutcard_refusals_total{job="cutcard", instance="a", reason="damaged"}', values: 0 0 1}
      - {series: 'cutcard_damaged_account_reads_total{job="cutcard", instance="b"}', values: 0 0 1}
      - {series: 'cutcard_damage_found{job="cutcard", instance="c"}', values: 0 0 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardTableDamaged, exp_alerts: []}
      - {eval_time: 1m, alertname: CutcardDamageFound, exp_alerts: []}
      - eval_time: 2m
        alertname: CutcardTableDamaged
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, table: bj1, severity: critical}
            exp_annotations:
              summary: Table bj1 is not run, since its data is damaged.
              runbook_url: docs/monitoring.md#cutcardtabledamaged
      - eval_time: 2m
        alertname: CutcardDamageFound
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: critical}
            exp_annotations:
              summary: a met damaged data, and did not act on it.
              runbook_url: docs/monitoring.md#cutcarddamagefound
          - exp_labels: {job: cutcard, instance: b, severity: critical}
            exp_annotations:
              summary: b met damaged data, and did not act on it.
              runbook_url: docs/monitoring.md#cutcarddamagefound
          - exp_labels: {job: cutcard, instance: c, severity: critical}
            exp_annotations:
              summary: c met damaged data, and did not act on it.
              runbook_url: docs/monitoring.md#cutcarddamagefound

  - name: a fault shows for a quarter of an hour
    interval: 1m
    input_series:
      - {series: 'cutcard_table_faults_total{job="cutcard", instance="a"}', values: 0 0 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: CutcardTableFault, exp_alerts: []}
      - eval_time: 2m
        alertname: CutcardTableFault
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: warning}
            exp_annotations:
              summary: A table on a stopped on a fault.
              runbook_url: docs/monitoring.md#cutcardtablefault
      - {eval_time: 20m, alertname: CutcardTableFault, exp_alerts: []}

  - name: commits are slow for a while, not for a moment
    interval: 1m
    input_series:
      - {series: 'cutcard_commit_seconds_bucket{job="cutcard", instance="a", le="0.1"}', values: 0+95x15}
      - {series: 'cutcard_commit_seconds_bucket{job="cutcard", instance="a", le="0.25"}', values: 0+100x15}
      - {series: 'cutcard_commit_seconds_bucket{job="cutcard", instance="a", le="+Inf"}', values: 0+100x15}
      - {series: 'cutcard_commit_seconds_bucket{job="cutcard", instance="b", le="0.1"}', values: 0+100x2 200+100x12}
      - {series: 'cutcard_commit_seconds_bucket{job="cutcard", instance="b", le="0.25"}', values: 0+100x15}
      - {series: 'cutcard_commit_seconds_bucket{job="cutcard", instance="b", le="+Inf"}', values: 0+100x15}
    alert_rule_test:
      - {eval_time: 7m, alertname: CutcardSlowCommits, exp_alerts: []}
      - eval_time: 15m
        alertname: CutcardSlowCommits
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: warning}
            exp_annotations:
              summary: Over 1 commit in 100 on a takes more than 100 ms.
              runbook_url: docs/monitoring.md#cutcardslowcommits

  - name: the disk is low
    interval: 1m
    input_series:
      - {series: 'cutcard_disk_free_bytes{job="cutcard", instance="a"}', values: 1e10x11}
      - {series: 'cutcard_disk_size_bytes{job="cutcard", instance="a"}', values: 1e11x11}
      - {series: 'cutcard_disk_free_bytes{job="cutcard", instance="b"}', values: 2e10x11}
      - {series: 'cutcard_disk_size_bytes{job="cutcard", instance="b"}', values: 1e11x11}
    alert_rule_test:
      - {eval_time: 9m, alertname: CutcardDiskLow, exp_alerts: []}
      - eval_time: 11m
        alertname: CutcardDiskLow
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: warning}
            exp_annotations:
              summary: The journal's disk on a has 10% free.
              runbook_url: docs/monitoring.md#cutcarddisklow

  - name: the disk is nearly full, or soon will be
    interval: 1m
    input_series:
      - {series: 'cutcard_disk_free_bytes{job="cutcard", instance="a"}', values: 30000000000-200000000x9}
      - {series: 'cutcard_disk_size_bytes{job="cutcard", instance="a"}', values: 1e11x9}
      - {series: 'cutcard_disk_free_bytes{job="cutcard", instance="full"}', values: 5e8x9}
      - {series: 'cutcard_disk_size_bytes{job="cutcard", instance="full"}', values: 1e11x9}
      - {series: 'cutcard_disk_free_bytes{job="cutcard", instance="slow"}', values: 30000000000-1000000x9}
      - {series: 'cutcard_disk_size_bytes{job="cutcard", instance="slow"}', values: 1e11x9}
      - {series: 'cutcard_disk_free_bytes{job="cutcard", instance="roomy"}', values: 90000000000-500000000x9}
      - {series: 'cutcard_disk_size_bytes{job="cutcard", instance="roomy"}', values: 1e11x9}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutcardDiskFilling, exp_alerts: []}
      - eval_time: 9m
        alertname: CutcardDiskFilling
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, severity: critical}
            exp_annotations:
              summary: The journal's disk on a is about to fill, which stops the service.
              runbook_url: docs/monitoring.md#cutcarddiskfilling
          - exp_labels: {job: cutcard, instance: full, severity: critical}
            exp_annotations:
              summary: The journal's disk on full is about to fill, which stops the service.
              runbook_url: docs/monitoring.md#cutcarddiskfilling

  - name: a certificate has 13 days left until it is renewed, and another has 15
    interval: 1m
    input_series:
      - {series: 'cutcard_certificate_expiry_timestamp_seconds{job="cutcard", instance="a", use="server"}', values: 1123200x11 7776000}
      - {series: 'cutcard_certificate_expiry_timestamp_seconds{job="cutcard", instance="b", use="server"}', values: 1296000x12}
    alert_rule_test:
      - eval_time: 11m
        alertname: CutcardCertificateExpiring
        exp_alerts:
          - exp_labels: {job: cutcard, instance: a, use: server, severity: warning}
            exp_annotations:
              summary: The certificate of a has less than 14 days left.
              runbook_url: docs/monitoring.md#cutcardcertificateexpiring
      - {eval_time: 12m, alertname: CutcardCertificateExpiring, exp_alerts: []}

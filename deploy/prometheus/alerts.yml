# critical: play or payment has stopped. warning: look today.
groups:
  - name: cutcard-floor-alerts
    rules:
      - alert: CutcardTableHalted
        expr: table:cutcard_table_halted:max == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Table {{ $labels.table }} has waited over 2 minutes for a supervisor.
          runbook_url: docs/monitoring.md#cutcardtablehalted

      - alert: CutcardProposalWaiting
        expr: max by (job, table) (cutcard_table_proposals) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Table {{ $labels.table }} has waited 15 minutes for a second supervisor.
          runbook_url: docs/monitoring.md#cutcardproposalwaiting

      - alert: CutcardReaderDown
        expr: table:cutcard_reader_down:max == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Table {{ $labels.table }} is open and has no reader.
          runbook_url: docs/monitoring.md#cutcardreaderdown

      # A halt, a lost reader and an absent store have their own alerts. `for` outlasts the moment between
      # the end of one of those and the next card.
      - alert: CutcardRoundStalled
        expr: |
          table:cutcard_round_wait_seconds:min > 120
          unless table:cutcard_table_halted:max == 1
          unless table:cutcard_reader_down:max == 1
          unless on (job) max by (job) (cutcard_store_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The round at table {{ $labels.table }} has stakes on it and is not moving.
          runbook_url: docs/monitoring.md#cutcardroundstalled

      # With `unless`, five slips are enough on a floor that has no history yet.
      - alert: CutcardSlipsJump
        expr: |
          table:cutcard_table_irregularities:increase30m >= 5
          unless table:cutcard_table_irregularities:increase30m
            <= 4 * table:cutcard_rounds:increase30m * on (job) group_left job:cutcard_irregularities_per_round:ratio1d
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Table {{ $labels.table }} has far more slips than is usual on this floor.
          runbook_url: docs/monitoring.md#cutcardslipsjump

      - alert: CutcardSuspectCard
        expr: sum by (job, code) (increase(cutcard_irregularities_total{code=~"returned_card|foreign_card"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A table halted on {{ $labels.code }}, which is a sign of cheating.
          runbook_url: docs/monitoring.md#cutcardsuspectcard

      # The band is 95% to 100%: perfect play returns about 99.5%, and mistakes and side bets less.
      - alert: CutcardReturnOutOfBand
        expr: |
          (
            currency:cutcard_return:ratio > 1.00 + 4 * currency:cutcard_return:standard_error
            or currency:cutcard_return:ratio < 0.95 - 4 * currency:cutcard_return:standard_error
          )
          and currency:cutcard_return:effective_seats >= 5000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The return in {{ $labels.currency }} over {{ $labels.window }} is {{ $value | humanizePercentage }}, which chance does not explain.
          runbook_url: docs/monitoring.md#cutcardreturnoutofband

  - name: cutcard-wallet-alerts
    rules:
      # A parked transfer ages too, and has its own alert.
      - alert: CutcardOutboxStuck
        expr: cutcard_outbox_oldest_seconds > 120 unless cutcard_outbox_parked > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Wins or refunds on {{ $labels.instance }} are not reaching the wallet{{ with $labels.operator }} of {{ . }}{{ end }}.
          runbook_url: docs/monitoring.md#cutcardoutboxstuck

      - alert: CutcardTransfersParked
        expr: sum by (job, operator) (cutcard_outbox_parked) > 0
        labels: {severity: critical}
        annotations:
          summary: "Transfers that the wallet{{ with $labels.operator }} of {{ . }}{{ end }} refused wait for a supervisor: {{ $value }}."
          runbook_url: docs/monitoring.md#cutcardtransfersparked

      # A refusal, such as for lack of money, is the wallet working.
      - alert: CutcardWalletFailing
        expr: |
          sum by (job, instance, operator) (rate(cutcard_wallet_requests_total{result=~"error|timeout|unsent"}[5m]))
          / sum by (job, instance, operator) (rate(cutcard_wallet_requests_total[5m])) > 0.1
          and sum by (job, instance, operator) (increase(cutcard_wallet_requests_total{result=~"error|timeout|unsent"}[5m])) >= 5
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Over a tenth of the calls from {{ $labels.instance }} to the wallet{{ with $labels.operator }} of {{ . }}{{ end }} fail.
          runbook_url: docs/monitoring.md#cutcardwalletfailing

      # Any node may close a day, and each sees that within a minute.
      - alert: CutcardGamingDayOverdue
        expr: min by (job, operator) (cutcard_gaming_day_overdue) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: A gaming day of {{ $labels.operator }} ended over an hour ago, and is not closed.
          runbook_url: docs/monitoring.md#cutcardgamingdayoverdue

      # An idle store log still grows every minute. Every node reads this from the store.
      - alert: CutcardWitnessBehind
        expr: time() - max by (job, witness) (cutcard_witness_cosigned_timestamp_seconds) > 120
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The witness {{ $labels.witness }} has cosigned nothing new for over two minutes.
          runbook_url: docs/monitoring.md#cutcardwitnessbehind

  - name: cutcard-service-alerts
    rules:
      # With service discovery a node that is gone has no `up` at all.
      - alert: CutcardDown
        expr: up{job=~"cutcard.*"} == 0 or absent(up{job=~"cutcard.*"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.instance "cutcard" }} does not answer Prometheus.'
          runbook_url: docs/monitoring.md#cutcarddown

      - alert: CutcardClockJumped
        expr: max by (job) (cutcard_clock_suspect) == 1
        labels: {severity: warning}
        annotations:
          summary: A node's clock has jumped in the last 24 hours.
          runbook_url: docs/monitoring.md#cutcardclockjumped

      - alert: CutcardStoreAway
        expr: cutcard_store_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its store, so its tables wait."
          runbook_url: docs/monitoring.md#cutcardstoreaway

      - alert: CutcardTableUnserved
        expr: max by (job) (cutcard_tables_unserved unless cutcard_store_up == 0) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Tables that no node runs: {{ $value }}."
          runbook_url: docs/monitoring.md#cutcardtableunserved

      - alert: CutcardTableDamaged
        expr: cutcard_table_damaged == 1
        labels: {severity: critical}
        annotations:
          summary: Table {{ $labels.table }} is not run, since its data is damaged.
          runbook_url: docs/monitoring.md#cutcardtabledamaged

      - alert: CutcardDamageFound
        expr: |
          sum by (job, instance) (increase(cutcard_refusals_total{reason="damaged"}[1h])) > 0
          or sum by (job, instance) (cutcard_damage_found) > 0
          or sum by (job, instance) (increase(cutcard_damaged_account_reads_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} met damaged data, and did not act on it."
          runbook_url: docs/monitoring.md#cutcarddamagefound

      - alert: CutcardTableFault
        expr: increase(cutcard_table_faults_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A table on {{ $labels.instance }} stopped on a fault.
          runbook_url: docs/monitoring.md#cutcardtablefault

      # One slow moment stays in the 5-minute window for 5 minutes, so `for` is longer than that.
      - alert: CutcardSlowCommits
        expr: instance:cutcard_commit_seconds:p99_5m > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1 commit in 100 on {{ $labels.instance }} takes more than 100 ms.
          runbook_url: docs/monitoring.md#cutcardslowcommits

      # At the usual schedule, the third run in a row has then failed.
      - alert: CutcardArchiveFailing
        expr: cutcard_archive_failing == 1
        for: 150m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} cannot move old records to the archive.'
          runbook_url: docs/monitoring.md#cutcardarchivefailing

      - alert: CutcardDiskLow
        expr: cutcard_disk_free_bytes / cutcard_disk_size_bytes < 0.15
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The journal's disk on {{ $labels.instance }} has {{ $value | humanizePercentage }} free.
          runbook_url: docs/monitoring.md#cutcarddisklow

      - alert: CutcardDiskFilling
        expr: |
          cutcard_disk_free_bytes < 1024 ^ 3
          or predict_linear(cutcard_disk_free_bytes[1h], 6 * 3600) < 0
            and cutcard_disk_free_bytes / cutcard_disk_size_bytes < 0.4
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The journal's disk on {{ $labels.instance }} is about to fill, which stops the service.
          runbook_url: docs/monitoring.md#cutcarddiskfilling

      - alert: CutcardCertificateExpiring
        expr: cutcard_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The certificate of {{ $labels.instance }} has less than 14 days left.
          runbook_url: docs/monitoring.md#cutcardcertificateexpiring

# A table's series move with it from node to node, so these rules leave the instance out.
groups:
  - name: cutcard-floor
    rules:
      - record: table:cutcard_table_halted:max
        expr: max by (job, table) (cutcard_table_halted)
      # A paused or closed table may have its reader unplugged.
      - record: table:cutcard_reader_down:max
        expr: max by (job, table) ((1 - cutcard_reader_up) * cutcard_table_open)
      # 0 while nothing is staked. Both clocks matter here: keep them in step.
      - record: table:cutcard_round_wait_seconds:min
        expr: |
          min by (job, table) (
            (time() - cutcard_round_progress_timestamp_seconds) * (cutcard_round_progress_timestamp_seconds > bool 0)
          )
      - record: table:cutcard_rounds:increase30m
        expr: sum by (job, table) (increase(cutcard_rounds_total[30m]))
      - record: table:cutcard_table_irregularities:increase30m
        expr: sum by (job, table) (increase(cutcard_table_irregularities_total[30m]))
      - record: job:cutcard_rounds:rate5m
        expr: sum by (job) (rate(cutcard_rounds_total[5m]))
      - record: job:cutcard_irregularities:rate5m
        expr: sum by (job) (rate(cutcard_irregularities_total[5m]))
      # What is usual on this floor. It stops half an hour ago, so that a jump is not part of its own yardstick.
      - record: job:cutcard_irregularities_per_round:ratio1d
        expr: |
          sum_over_time(job:cutcard_irregularities:rate5m[1d] offset 30m)
          / (sum_over_time(job:cutcard_rounds:rate5m[1d] offset 30m) > 0)

  - name: cutcard-service
    rules:
      - record: instance:cutcard_commit_seconds:p99_5m
        expr: histogram_quantile(0.99, rate(cutcard_commit_seconds_bucket[5m]))
      - record: instance:cutcard_card_to_publish_seconds:p99_5m
        expr: histogram_quantile(0.99, rate(cutcard_card_to_publish_seconds_bucket[5m]))

  # A day shows a gross fault on a busy floor soon. A week gives a small floor a sample.
  - name: cutcard-return
    interval: 1m
    rules:
      - record: currency:cutcard_stakes:increase
        expr: sum by (job, currency) (increase(cutcard_stakes_total[1d]))
        labels: {window: 1d}
      - record: currency:cutcard_stakes:increase
        expr: sum by (job, currency) (increase(cutcard_stakes_total[7d]))
        labels: {window: 7d}
      - record: currency:cutcard_payouts:increase
        expr: sum by (job, currency) (increase(cutcard_payouts_total[1d]))
        labels: {window: 1d}
      - record: currency:cutcard_payouts:increase
        expr: sum by (job, currency) (increase(cutcard_payouts_total[7d]))
        labels: {window: 7d}
      - record: currency:cutcard_stakes_squared:increase
        expr: sum by (job, currency) (increase(cutcard_stakes_squared_total[1d]))
        labels: {window: 1d}
      - record: currency:cutcard_stakes_squared:increase
        expr: sum by (job, currency) (increase(cutcard_stakes_squared_total[7d]))
        labels: {window: 7d}
      - record: currency:cutcard_round_net_squared:increase
        expr: sum by (job, currency) (increase(cutcard_round_net_squared_total[1d]))
        labels: {window: 1d}
      - record: currency:cutcard_round_net_squared:increase
        expr: sum by (job, currency) (increase(cutcard_round_net_squared_total[7d]))
        labels: {window: 7d}
      - record: currency:cutcard_return:ratio
        expr: currency:cutcard_payouts:increase / (currency:cutcard_stakes:increase > 0)
      # How many equal stakes the sample is worth. One high roller can make a million small bets count for few.
      - record: currency:cutcard_return:effective_seats
        expr: currency:cutcard_stakes:increase ^ 2 / (currency:cutcard_stakes_squared:increase > 0)
      # A lone seat's result varies by about its stake, which gives the floor. Seats share the dealer's hand
      # and side bets pay up to 100 to 1, so the variance measured over whole rounds is usually larger.
      - record: currency:cutcard_return:standard_error
        expr: |
          sqrt(
            (currency:cutcard_round_net_squared:increase > currency:cutcard_stakes_squared:increase)
            or currency:cutcard_stakes_squared:increase
          ) / (currency:cutcard_stakes:increase > 0)

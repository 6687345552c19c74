groups:
  - name: streamer
    rules:
      - alert: StreamerDown
        expr: up{job="streamer"} == 0 or absent(up{job="streamer"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.instance "Streamer" }} does not answer.'

      - alert: StreamerRestarting
        expr: changes(process_start_time_seconds{job="streamer"}[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 30 minutes."

      - alert: StreamerKafkaUnreachable
        expr: streamer_kafka_connected == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use Kafka, and counts no new text."

      - alert: StreamerNotReady
        expr: streamer_not_ready{cause!~"kafka|replaying"} == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not ready ({{ $labels.cause }}). Its log says why."

      - alert: StreamerStalled
        expr: |
          sum by (instance) (streamer_lag_messages) > 0
          and on (instance) increase(streamer_commit_seconds_count[10m]) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} messages to count, and commits nothing."

      - alert: StreamerFallingBehind
        expr: |
          rate(streamer_freshness_seconds_sum[5m]) / rate(streamer_freshness_seconds_count[5m]) > 60
          and on (instance) sum by (instance) (streamer_lag_messages) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Text takes {{ $value | humanizeDuration }} to reach answers on {{ $labels.instance }}."

      - alert: StreamerRefusingText
        expr: sum by (reason) (increase(streamer_refusals_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Text is being refused as {{ $labels.reason }}."

      # A client's own mistakes are not failures.
      - alert: StreamerRequestsFailing
        expr: |
          sum by (instance) (rate(streamer_requests_total{outcome!~"ok|bad_request|limit_exceeded|forbidden"}[5m]))
          / sum by (instance) (rate(streamer_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail on {{ $labels.instance }}."

      - alert: StreamerLookupsSlow
        expr: |
          histogram_quantile(0.95, sum by (instance, le) (
            rate(streamer_request_seconds_bucket{op=~"phrase|similarity"}[5m])
          )) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One lookup in twenty takes over 250 ms on {{ $labels.instance }}."

      - alert: StreamerWorkersDying
        expr: increase(streamer_worker_restarts_total[15m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "Workers on {{ $labels.instance }} keep dying or passing their deadline."

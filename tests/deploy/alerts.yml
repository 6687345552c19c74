# For `promtool test rules`. In each test `bad` must raise the alert, and the other nodes must not.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a node is down for longer than a restart takes
    interval: 1m
    input_series:
      - {series: 'up{job="streamer", instance="bad"}', values: 1 0x9}
      - {series: 'up{job="streamer", instance="restarted"}', values: 1 1 1 0 0 0 1x4}
      - {series: 'up{job="other", instance="stranger"}', values: 0x10}
    alert_rule_test:
      - {alertname: StreamerDown, eval_time: 3m}
      - alertname: StreamerDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: streamer, instance: bad}
            exp_annotations: {summary: bad does not answer.}

  - name: no node is scraped at all
    interval: 1m
    alert_rule_test:
      - alertname: StreamerDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: streamer}
            exp_annotations: {summary: Streamer does not answer.}

  - name: a node restarts again and again
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="streamer", instance="bad"}', values: 1 2 3 4x9}
      - {series: 'process_start_time_seconds{job="streamer", instance="upgraded"}', values: 1 2x11}
    alert_rule_test:
      - alertname: StreamerRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: streamer, instance: bad}
            exp_annotations: {summary: bad restarted 3 times in 30 minutes.}

  - name: Kafka stays out of reach
    interval: 1m
    input_series:
      - {series: 'streamer_kafka_connected{instance="bad"}', values: 1 0x9}
      - {series: 'streamer_kafka_connected{instance="blip"}', values: 1 1 1 1 0 0 1x4}
    alert_rule_test:
      - alertname: StreamerKafkaUnreachable
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "bad cannot use Kafka, and counts no new text."}

  - name: a node stays unready, for any cause that is a fault
    interval: 1m
    input_series:
      - {series: 'streamer_not_ready{instance="bad", cause="denied"}', values: 0 1x9}
      - {series: 'streamer_not_ready{instance="bad", cause="refused"}', values: 0 1x9}
      - {series: 'streamer_not_ready{instance="bad", cause="requests"}', values: 0 1x9}
      - {series: 'streamer_not_ready{instance="bad", cause="stalled"}', values: 0 1x9}
      - {series: 'streamer_not_ready{instance="bad", cause="starting"}', values: 0 1x9}
      - {series: 'streamer_not_ready{instance="restored", cause="replaying"}', values: 1x10}
      - {series: 'streamer_not_ready{instance="blip", cause="denied"}', values: 0 0 0 0 1 1 0x4}
    alert_rule_test:
      - {alertname: StreamerNotReady, eval_time: 3m}
      - alertname: StreamerNotReady
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad, cause: denied}
            exp_annotations: {summary: bad is not ready (denied). Its log says why.}
          - exp_labels: {severity: critical, instance: bad, cause: refused}
            exp_annotations: {summary: bad is not ready (refused). Its log says why.}
          - exp_labels: {severity: critical, instance: bad, cause: requests}
            exp_annotations: {summary: bad is not ready (requests). Its log says why.}
          - exp_labels: {severity: critical, instance: bad, cause: stalled}
            exp_annotations: {summary: bad is not ready (stalled). Its log says why.}
          - exp_labels: {severity: critical, instance: bad, cause: starting}
            exp_annotations: {summary: bad is not ready (starting). Its log says why.}

  - name: messages wait and nothing is committed
    interval: 1m
    input_series:
      - {series: 'streamer_lag_messages{instance="bad", partition="0"}', values: 30x20}
      - {series: 'streamer_lag_messages{instance="bad", partition="1"}', values: 12x20}
      - {series: 'streamer_commit_seconds_count{instance="bad"}', values: 7x20}
      - {series: 'streamer_lag_messages{instance="busy", partition="2"}', values: 900x20}
      - {series: 'streamer_commit_seconds_count{instance="busy"}', values: 0+5x20}
      - {series: 'streamer_lag_messages{instance="idle", partition="3"}', values: 0x20}
      - {series: 'streamer_commit_seconds_count{instance="idle"}', values: 7x20}
    alert_rule_test:
      - alertname: StreamerStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "bad has 42 messages to count, and commits nothing."}

  - name: text is old by the time it is counted, and more is waiting
    interval: 1m
    input_series:
      - {series: 'streamer_freshness_seconds_sum{instance="bad"}', values: 0+7200x30}
      - {series: 'streamer_freshness_seconds_count{instance="bad"}', values: 0+60x30}
      - {series: 'streamer_lag_messages{instance="bad"}', values: 900x30}
      - {series: 'streamer_freshness_seconds_sum{instance="quick"}', values: 0+60x30}
      - {series: 'streamer_freshness_seconds_count{instance="quick"}', values: 0+60x30}
      - {series: 'streamer_lag_messages{instance="quick"}', values: 900x30}
      - {series: 'streamer_freshness_seconds_sum{instance="old-timestamps"}', values: 0+7200x30}
      - {series: 'streamer_freshness_seconds_count{instance="old-timestamps"}', values: 0+60x30}
      - {series: 'streamer_lag_messages{instance="old-timestamps"}', values: 0x30}
    alert_rule_test:
      - {alertname: StreamerFallingBehind, eval_time: 10m}
      - alertname: StreamerFallingBehind
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: Text takes 2m 0s to reach answers on bad.}

  - name: one message is refused, and the alert ends by itself
    interval: 1m
    input_series:
      - {series: 'streamer_refusals_total{instance="bad", reason="not_utf8"}', values: 0 0 1x30}
      - {series: 'streamer_refusals_total{instance="earlier", reason="null"}', values: 9x32}
    alert_rule_test:
      - alertname: StreamerRefusingText
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, reason: not_utf8}
            exp_annotations: {summary: Text is being refused as not_utf8.}
      - {alertname: StreamerRefusingText, eval_time: 25m}

  - name: requests fail through no fault of the client
    interval: 1m
    input_series:
      - {series: 'streamer_requests_total{instance="bad", outcome="ok"}', values: 0+90x15}
      - {series: 'streamer_requests_total{instance="bad", outcome="busy"}', values: 0+10x15}
      - {series: 'streamer_requests_total{instance="misused", outcome="ok"}', values: 0+10x15}
      - {series: 'streamer_requests_total{instance="misused", outcome="bad_request"}', values: 0+90x15}
      - {series: 'streamer_requests_total{instance="misused", outcome="forbidden"}', values: 0+90x15}
    alert_rule_test:
      - alertname: StreamerRequestsFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: 10% of requests fail on bad.}

  - name: lookups are slow, which summaries may be
    interval: 1m
    input_series:
      - {series: 'streamer_request_seconds_bucket{instance="bad", op="phrase", le="0.25"}', values: 0+80x20}
      - {series: 'streamer_request_seconds_bucket{instance="bad", op="phrase", le="1"}', values: 0+100x20}
      - {series: 'streamer_request_seconds_bucket{instance="bad", op="phrase", le="+Inf"}', values: 0+100x20}
      - {series: 'streamer_request_seconds_bucket{instance="fine", op="summarize", le="0.25"}', values: 0x20}
      - {series: 'streamer_request_seconds_bucket{instance="fine", op="summarize", le="1"}', values: 0+100x20}
      - {series: 'streamer_request_seconds_bucket{instance="fine", op="summarize", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - alertname: StreamerLookupsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: One lookup in twenty takes over 250 ms on bad.}

  - name: workers are replaced again and again
    interval: 1m
    input_series:
      - {series: 'streamer_worker_restarts_total{instance="bad"}', values: 0+1x15}
      - {series: 'streamer_worker_restarts_total{instance="once"}', values: 0 0 1x13}
    alert_rule_test:
      - alertname: StreamerWorkersDying
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: Workers on bad keep dying or passing their deadline.}

# promtool test rules deploy/monitoring/alerts.test.yml
#
# Each test lists all that fires, so it also shows that the nodes and the alerts it leaves out are quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: one node goes, and then the other
    interval: 1m
    input_series:
      - { series: 'up{job="tickpit", instance="a"}', values: 1 0x10 }
      - { series: 'up{job="tickpit", instance="b"}', values: 1 0 1x3 0x4 }
    promql_expr_test:
      - expr: &firing count by (alertname, instance, code) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="TickpitNodeDown", instance="a"}', value: 1 }
    alert_rule_test:
      - alertname: TickpitDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No node answers. }

  - name: the store fails or lags
    interval: 1m
    input_series:
      - &up { series: 'up{job="tickpit", instance="a"}', values: 1x30 }
      - { series: 'tickpit_store_up{job="tickpit", instance="down"}', values: 0x5 }
      - { series: 'tickpit_store_up{job="tickpit", instance="blip"}', values: 1x4 0 }
      - { series: 'tickpit_stalled_arenas{job="tickpit", instance="stalled"}', values: 3x5 }
      - { series: 'tickpit_journal_lag_seconds{job="tickpit", instance="disk"}', values: 0.7x5 }
      - { series: 'tickpit_cluster_nodes{job="tickpit", instance="disk"}', values: 0x5 }
      - { series: 'tickpit_journal_lag_seconds{job="tickpit", instance="slow-disk"}', values: 3x5 }
      - { series: 'tickpit_journal_lag_seconds{job="tickpit", instance="node"}', values: 0.01x5 }
      - { series: 'tickpit_cluster_nodes{job="tickpit", instance="node"}', values: 3x5 }
      - { series: 'tickpit_journal_lag_seconds{job="tickpit", instance="slow-node"}', values: 0.1x5 }
      - { series: 'tickpit_cluster_nodes{job="tickpit", instance="slow-node"}', values: 3x5 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="TickpitStoreDown", instance="down"}', value: 1 }
          - { labels: '{alertname="TickpitStoreDown", instance="stalled"}', value: 1 }
          - { labels: '{alertname="TickpitJournalLagging", instance="slow-disk"}', value: 1 }
          - { labels: '{alertname="TickpitJournalLagging", instance="slow-node"}', value: 1 }

  - name: a takeover is quiet, and arenas that nobody takes are counted once
    interval: 1m
    input_series:
      - *up
      - { series: 'tickpit_unowned_arenas{job="tickpit", instance="a"}', values: 0 40 0 7x3 }
      - { series: 'tickpit_unowned_arenas{job="tickpit", instance="b"}', values: 0 40 0 7x3 }
    alert_rule_test:
      - { alertname: TickpitArenasUnowned, eval_time: 1m, exp_alerts: [] }
      - alertname: TickpitArenasUnowned
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 7 arenas have no node. They need one that has room and can read them.

  - name: a loss fires, also one before the first scrape, and then clears
    interval: 1m
    input_series:
      - *up
      - { series: 'tickpit_leases_lost_total{job="tickpit", instance="a"}', values: 0x12 1x17 }
      - { series: 'tickpit_arena_panics_total{job="tickpit", instance="a"}', values: 0x12 1x17 }
      - { series: 'tickpit_matches_lost_total{job="tickpit", instance="again"}', values: 1x12 2x17 }
      - { series: 'tickpit_matches_lost_total{job="tickpit", instance="new"}', values: _x13 1x17 }
      - { series: 'tickpit_matches_lost_total{job="tickpit", instance="sound"}', values: 0x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="TickpitLeasesLost", instance="a"}', value: 1 }
          - { labels: '{alertname="TickpitMatchesAborted", instance="a"}', value: 1 }
          - { labels: '{alertname="TickpitMatchesAborted", instance="again"}', value: 1 }
          - { labels: '{alertname="TickpitMatchesAborted", instance="new"}', value: 1 }
      - { expr: *firing, eval_time: 28m, exp_samples: [] }

  - name: nodes run out of time or room
    interval: 1m
    input_series:
      - *up
      - { series: 'tickpit_arenas{job="tickpit", instance="a"}', values: 100x10 }
      - { series: 'tickpit_max_arenas{job="tickpit", instance="a"}', values: 2000x10 }
      - { series: 'tickpit_slowed_seconds_total{job="tickpit", instance="a"}', values: 0+120x10 }
      - { series: 'tickpit_arenas{job="tickpit", instance="b"}', values: 1900x10 }
      - { series: 'tickpit_max_arenas{job="tickpit", instance="b"}', values: 2000x10 }
      - { series: 'tickpit_slowed_seconds_total{job="tickpit", instance="b"}', values: 0+120x10 }
      - { series: 'tickpit_connections{job="tickpit", instance="c"}', values: 15000x10 }
      - { series: 'tickpit_max_connections{job="tickpit", instance="c"}', values: 16000x10 }
      - { series: 'tickpit_refusals_total{job="tickpit", code="server-full"}', values: 0+1x10 }
      - { series: 'tickpit_refusals_total{job="tickpit", code="queue-full"}', values: 0+99x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="TickpitOverloaded", instance="a"}', value: 1 }
          - { labels: '{alertname="TickpitNearlyFull", instance="b"}', value: 1 }
          - { labels: '{alertname="TickpitNearlyFull", instance="c"}', value: 1 }
          - { labels: '{alertname="TickpitRefusing", code="server-full"}', value: 1 }

  - name: load and a filling disk fire before arenas are refused, and a spike or a node does not
    interval: 1m
    input_series:
      - *up
      - { series: 'tickpit_load{job="tickpit", instance="busy"}', values: 0.75x10 }
      - { series: 'tickpit_load{job="tickpit", instance="spike"}', values: 0.3x7 1 1 1 }
      - { series: 'tickpit_free_disk_bytes{job="tickpit", instance="low"}', values: 1500000000x10 }
      - { series: 'tickpit_free_disk_bytes{job="tickpit", instance="roomy"}', values: 3000000000x10 }
      - series: 'tickpit_free_disk_bytes{job="tickpit", instance="node"}'
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="TickpitLoadHigh", instance="busy"}', value: 1 }
          - { labels: '{alertname="TickpitDiskLow", instance="low"}', value: 1 }

  - name: replays that fall behind fire, and a burst that is worked off does not
    interval: 1m
    input_series:
      - { series: 'up{job="tickpit", instance="a"}', values: 1x20 }
      - { series: 'tickpit_replay_backlog_seconds{job="tickpit", instance="behind"}', values: 0+20x20 }
      - { series: 'tickpit_replay_backlog_seconds{job="tickpit", instance="burst"}', values: 0x14 0+60x5 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TickpitReplaysBehind", instance="behind"}', value: 1 }

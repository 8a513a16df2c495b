# For one server or one cluster, scraped as the job "tickpit".
groups:
  - name: tickpit
    rules:
      - alert: TickpitDown
        expr: absent(up{job="tickpit"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No node answers.

      - alert: TickpitNodeDown
        expr: up{job="tickpit"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: TickpitStoreDown
        expr: tickpit_store_up{job="tickpit"} == 0 or tickpit_stalled_arenas{job="tickpit"} > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot write, so its matches wait. Its log has the cause."

      - alert: TickpitArenasUnowned
        expr: max(tickpit_unowned_arenas{job="tickpit"}) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} arenas have no node. They need one that has room and can read them."

      - alert: TickpitJournalLagging
        # The embedded store syncs every 0.75 s. In a cluster, a commit that outlasts a step costs frames.
        expr: >-
          tickpit_journal_lag_seconds{job="tickpit"} > 2
          or tickpit_journal_lag_seconds{job="tickpit"} > 0.05 and tickpit_cluster_nodes{job="tickpit"} > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "The disk or the database is too slow for {{ $labels.instance }}."

      - alert: TickpitLeasesLost
        expr: increase(tickpit_leases_lost_total{job="tickpit"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} was frozen or cut off from the database, and lost arenas."

      - alert: TickpitMatchesAborted
        # A match is lost at a node's start, before its first scrape, where increase() cannot see it.
        expr: >-
          increase(tickpit_arena_panics_total{job="tickpit"}[10m]) > 0
          or increase(tickpit_matches_lost_total{job="tickpit"}[10m]) > 0
          or (tickpit_matches_lost_total{job="tickpit"} > 0
          unless tickpit_matches_lost_total{job="tickpit"} offset 10m > 0)
        labels: { severity: warning }
        annotations:
          summary: "A match was aborted or cannot be read on {{ $labels.instance }}. Its log has the cause."

      - alert: TickpitOverloaded
        expr: >-
          rate(tickpit_slowed_seconds_total{job="tickpit"}[2m])
          / (tickpit_arenas{job="tickpit"} > 0) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Matches on {{ $labels.instance }} lose over 1% of their time. Add cores or nodes."

      - alert: TickpitLoadHigh
        # By default, new arenas are refused from 0.8.
        expr: avg_over_time(tickpit_load{job="tickpit"}[5m]) > 0.7
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Matches take over 70% of the time of {{ $labels.instance }}. Add cores or nodes."

      - alert: TickpitReplaysBehind
        # Many matches that end at once make a backlog too, but one that is gone within minutes.
        expr: tickpit_replay_backlog_seconds{job="tickpit"} > 120
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Matches on {{ $labels.instance }} wait over 2 minutes for their replays, and journals pile up. Add cores or nodes."

      - alert: TickpitDiskLow
        # By default, new arenas are refused under 1 GiB. A node of a cluster reports NaN.
        expr: tickpit_free_disk_bytes{job="tickpit"} < 2 * 2^30
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has under 2 GiB of free disk. Add more, or set --keep-days."

      - alert: TickpitNearlyFull
        expr: >-
          tickpit_arenas{job="tickpit"} / tickpit_max_arenas{job="tickpit"} > 0.9
          or tickpit_connections{job="tickpit"} / tickpit_max_connections{job="tickpit"} > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is past 90% of --max-arenas or --max-connections."

      - alert: TickpitRefusing
        expr: >-
          sum by (code) (rate(tickpit_refusals_total{job="tickpit", code=~"server-full|storage-full"}[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Clients are being turned away with {{ $labels.code }}."

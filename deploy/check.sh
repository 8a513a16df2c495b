#!/usr/bin/env bash
# Checks the files in deploy/ with their own tools, and against the server: TICKPIT, or by default
# target/debug/tickpit. It needs curl, docker-compose, haproxy, helm, jq, openssl, promtool and
# systemd-analyze, and no container engine or cluster. tests/test_proxy.py runs the proxies' files.
set -euo pipefail

binary=$(realpath -e "${TICKPIT:-$(dirname "$0")/../target/debug/tickpit}")
cd "$(dirname "$0")"
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || { kill "$server" && wait "$server"; }; rm -rf "$work"' EXIT

chart=helm/tickpit
least=(--set image=tickpit:test --set databaseUrl=postgres://db/tickpit)

# Fails with the lines of stdin that the file lacks, or if there is nothing to look for.
all_are_in() {
    local wanted missing
    wanted=$(sort -u)
    missing=$(comm -23 - <(sort -u "$1") <<<"$wanted")
    [[ -n $wanted && -z $missing ]] || { echo "not among the ${1##*/}: $missing" && return 1; }
}

scrape_a_server() {
    local url=
    "$binary" serve --port 0 --data "$work/data" --log-level warn >"$work/greeting" &
    server=$!
    for _ in {1..300}; do
        sleep 0.1
        url=$(sed -n 's/^listening on //p' "$work/greeting")
        [[ -z $url ]] || break
    done
    # The count of refusals appears with the first one.
    curl --silent --show-error --output /dev/null "${url:?the server did not start}/api/arenas/none"
    curl --silent --show-error --fail --output "$work/scrape" "$url/metrics"
    curl --silent --show-error --fail --output "$work/openapi.json" "$url/openapi.json"
}

the_metrics_are_well_formed() {
    promtool check metrics <"$work/scrape"
}

the_alerts_pass_their_tests() {
    promtool check rules --lint-fatal monitoring/alerts.yml
    promtool test rules monitoring/alerts.test.yml
    grep -oE 'Tickpit\w+' monitoring/alerts.test.yml >"$work/tested alerts"
    sed -n 's/.*- alert: //p' monitoring/alerts.yml | all_are_in "$work/tested alerts"
}

the_dashboard_queries_parse() {
    jq '{groups: [{name: "dashboard", rules: [.panels[].targets[].expr
        | {record: "query", expr: gsub("\\$__rate_interval"; "1m")}]}]}' \
        monitoring/dashboard.json >"$work/queries.json"
    promtool check rules --lint=none "$work/queries.json"
}

every_query_names_metrics_that_exist() {
    { echo up && grep -oE '^\w+' "$work/scrape"; } >"$work/metrics"
    grep -ohE '\w+\{job|\b(tickpit|process)_\w+' monitoring/alerts.yml monitoring/dashboard.json |
        sed 's/{job//' | all_are_in "$work/metrics"
}

every_setting_is_one_of_the_servers() {
    "$binary" serve --help | grep -oE 'TICKPIT_\w+' >"$work/settings"
    # These belong to the build, to Compose and to HAProxy.
    grep -rohE 'TICKPIT_\w+' Dockerfile compose*.yaml helm tickpit.service |
        grep -vxE 'TICKPIT_(BUILD_VIEWER|NETWORK|ORIGIN|PUBLISH|BIND|CERTIFICATE|NODE_.)' |
        all_are_in "$work/settings"
}

the_chart_renders() {
    helm lint --strict "$chart" "${least[@]}"
    helm lint --strict "$chart" --values helm/example-values.yaml
    helm template "$chart" "${least[@]}" >"$work/least.yaml"
    grep -q '^kind: Secret' "$work/least.yaml"
    helm template "$chart" --values helm/example-values.yaml >"$work/most.yaml"
    sed -n '/^kind: PrometheusRule/,/^---/s/^  //p' "$work/most.yaml" |
        sed -n '/^groups:/,$p' >"$work/rules.yaml"
    grep -q 'namespace="default"' "$work/rules.yaml"
    promtool check rules "$work/rules.yaml"
}

the_chart_refuses_bad_values() {
    local values complaint
    while read -r values complaint; do
        if helm template "$chart" "${least[@]}" --set "$values" >"$work/refusal" 2>&1; then
            echo "it took $values" && return 1
        fi
        grep "$complaint" "$work/refusal"
    done <<'CASES'
image= image
replica=2 replica
databaseUrl= set databaseUrl or existingSecret
existingSecret=mine with existingSecret
loadTest.run=first need the host
loadTest.run=Not_Plain,hostToken=secret loadTest.run
ingress.enabled=true,ingress.host=example.com set trustedProxies
ingress.enabled=true,ingress.host=*.example.com,trustedProxies={10.0.0.1} in allowHosts
CASES
}

# Prints one of the chart's templates, with the flags that follow its name.
rendered() {
    helm template tickpit "$chart" --show-only "templates/$1.yaml" "${@:2}"
}

# Fails if stdin has the pattern.
lacks() {
    if grep -E "$1"; then
        echo "it has $1" && return 1
    fi
}

the_chart_keeps_the_cluster_port_to_its_pods() {
    rendered deployment "${least[@]}" >"$work/deployment"
    grep -A1 'name: cluster' "$work/deployment" | grep 'containerPort: 7701'
    grep -A1 TICKPIT_CLUSTER_PORT "$work/deployment" | grep '"7701"'
    grep -A1 TICKPIT_ADVERTISE_URL "$work/deployment" | grep ':7701$'
    rendered service "${least[@]}" | lacks '7701|cluster'
    rendered network-policy "${least[@]}" | sed -n '/^  ingress:/,$p' | tr -s ' \n' ' ' >"$work/rules"
    local own='matchLabels: app.kubernetes.io/name: tickpit app.kubernetes.io/instance: "tickpit"'
    grep -Fx " ingress: - ports: - port: cluster from: - podSelector: $own - ports: - port: http " \
        "$work/rules"
}

the_chart_checks_hosts_and_its_probes_pass() {
    local hosts url name path
    rendered deployment "${least[@]}" | grep -A1 TICKPIT_ALLOW_HOST | grep -F 'value: "*"'
    rendered deployment --values helm/example-values.yaml >"$work/deployment"
    grep -A1 readinessProbe "$work/deployment" | grep -F '/readyz?exclude=load'
    hosts=$(grep -A1 TICKPIT_ALLOW_HOST "$work/deployment" | sed -n 's/.*value: "\(.*\)"/\1/p')
    # It stops when this check's shell ends.
    coproc "$binary" serve --port 0 --data "$work/named" --allow-host "$hosts" --no-demo --stop-with-stdin
    read -r _ _ url <&"${COPROC[0]}"
    for name in arena.example.com tickpit tickpit.default.svc tickpit.default.svc.cluster.local 127.0.0.1; do
        for path in /healthz '/readyz?exclude=load' /metrics; do
            curl --silent --show-error --fail --output /dev/null --header "Host: $name" "$url$path"
        done
    done
    curl --silent --header 'Host: rebound.example.com' "$url/healthz" | grep 'not a name of this server'
}

the_ingress_routes_all_but_the_metrics_and_logs_no_queries() {
    rendered ingress --values helm/example-values.yaml >"$work/ingress"
    grep -F 'enable-access-log":"false"' "$work/ingress"
    grep -A1 'path: /$' "$work/ingress" | grep 'pathType: Exact'
    sed -n 's/.*- path: //p' "$work/ingress" >"$work/routed paths"
    lacks metrics <"$work/routed paths"
    jq -r '"/assets", "/docs", "/watch", (.paths | keys[] | "/" + split("/")[1])' "$work/openapi.json" |
        grep -vx /metrics | all_are_in "$work/routed paths"
}

the_charts_generators_share_a_run_that_merges() {
    local url index arguments
    helm template "$chart" "${least[@]}" | lacks 'kind: Job'
    rendered network-policy --values helm/example-values.yaml | grep -F 'name: tickpit-loadtest'
    export TICKPIT_HOST_TOKEN=the-load-tests-token
    coproc "$binary" serve --port 0 --data "$work/loaded" --no-demo --stop-with-stdin
    read -r _ _ url <&"${COPROC[0]}"
    rendered load-test --values helm/example-values.yaml --set "loadTest.url=$url" >"$work/job"
    grep -x '  completionMode: Indexed' "$work/job"
    lacks 'name: tickpit$' < <(grep app.kubernetes.io/name "$work/job")
    local generators=()
    for index in 0 1; do
        # shellcheck disable=SC2016 # Kubernetes expands it.
        mapfile -t arguments < <(sed -n 's/^ *args: //; T; s/$(INDEX)/'"$index"'/p' "$work/job" | jq -r '.[]')
        # A pod's log has both streams. Whether so busy a machine passes the test is not asked.
        "$binary" "${arguments[@]}" >"$work/pod-$index" 2>&1 &
        generators+=($!)
    done
    wait "${generators[@]}" || true
    cat "$work"/pod-? | "$binary" loadtest merge - --json >"$work/merged" || true
    jq -en 'input | .playersDriven == 16 and .violations == 0' "$work/merged"
}

haproxy_accepts_its_config() {
    export TICKPIT_BIND=127.0.0.1:8443
    export TICKPIT_NODE_1=127.0.0.1:7701 TICKPIT_NODE_2=127.0.0.1:7702 TICKPIT_NODE_3=127.0.0.1:7703
    haproxy -c -dW -f haproxy.cfg
    openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost \
        -out "$work/tls.pem" -keyout "$work/tls.pem.key"
    TICKPIT_CERTIFICATE=$work/tls.pem haproxy -c -dW -f haproxy.cfg
}

compose_accepts_its_files() {
    docker-compose --file compose.yaml config --quiet
    TICKPIT_ORIGIN=https://example.com TICKPIT_HOST_TOKEN=token POSTGRES_PASSWORD=password \
        docker-compose --file compose.cluster.yaml config --quiet
}

the_image_checks_hosts_and_compose_can_add_names() {
    local file
    grep -E '^ENV .*TICKPIT_ALLOW_HOST=localhost ' Dockerfile
    export TICKPIT_ORIGIN=https://example.com TICKPIT_HOST_TOKEN=token POSTGRES_PASSWORD=password
    allowed() {
        docker-compose --file "$work/compose/$file" config --format json |
            jq -r '[.services[] | select(.build).environment.TICKPIT_ALLOW_HOST] | unique | join(" ")'
    }
    # A copy, since this folder may have a host's own tickpit.env.
    mkdir "$work/compose"
    cp compose*.yaml "$work/compose"
    for file in compose*.yaml; do
        rm -f "$work/compose/tickpit.env"
        allowed | lacks .
        echo TICKPIT_ALLOW_HOST=mine >"$work/compose/tickpit.env"
        allowed | grep -x mine
    done
}

systemd_accepts_the_unit() {
    local unit=$work/tickpit.service
    ln -s "$binary" "$work/tickpit"
    sed "s|/usr/local/bin|$work|" tickpit.service >"$unit"
    # It only warns of a setting that it does not know.
    systemd-analyze verify "$unit" 2>&1 | tee "$work/warnings"
    if grep -q tickpit "$work/warnings"; then
        return 1
    fi
    systemd-analyze security --offline=true --threshold=15 "$unit"
}

scrape_a_server
passed=0 failed=0
for check in the_metrics_are_well_formed the_alerts_pass_their_tests the_dashboard_queries_parse \
    every_query_names_metrics_that_exist every_setting_is_one_of_the_servers the_chart_renders \
    the_chart_refuses_bad_values the_chart_keeps_the_cluster_port_to_its_pods \
    the_chart_checks_hosts_and_its_probes_pass the_ingress_routes_all_but_the_metrics_and_logs_no_queries \
    the_charts_generators_share_a_run_that_merges \
    haproxy_accepts_its_config compose_accepts_its_files \
    the_image_checks_hosts_and_compose_can_add_names systemd_accepts_the_unit; do
    # Not in an `if`, where a check would run on past a command that fails.
    set +e
    (set -e && "$check") >"$work/log" 2>&1
    status=$?
    set -e
    if ((status == 0)); then
        echo "ok      ${check//_/ }"
        passed=$((passed + 1))
    else
        echo "FAILED  ${check//_/ }"
        sed 's/^/        /' "$work/log"
        failed=$((failed + 1))
    fi
done
echo "$passed passed, $failed failed"
((failed == 0))

#!/usr/bin/env bash
# Checks the files in deploy/ with their own tools, and against the server: TICKPIT, or by default
# target/debug/tickpit. It needs curl, docker-compose, haproxy, helm, jq, openssl, promtool and
# systemd-analyze, and no container engine or cluster.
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
ingress.enabled=true,ingress.host=example.com set trustedProxies
CASES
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
    the_chart_refuses_bad_values haproxy_accepts_its_config compose_accepts_its_files \
    systemd_accepts_the_unit; do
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

//! Three nodes behind `deploy/haproxy.cfg`, under the load tester, as things fail.
//!
//! `FULL=1` gives each its full size: 600 players, the default lease, a database that syncs, 20 kills
//! and an outage of 20 s. Run that on a release build, one test at a time. It prints what it measured.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tokio::{
    sync::Mutex,
    time::{Interval, MissedTickBehavior},
};

use super::{relay::Relay, witness::Witness, *};
use crate::postgres::free_port;

/// Those of the bots and the witnesses, which the tester does not count.
const OWN_STREAMS: f64 = 6.0;

struct Site {
    tester: Process,
    /// A `tickpit bot` in a match that is kept, for each node.
    games: Vec<(Match, Process)>,
    witnesses: Vec<Witness>,
    _proxy: Process,
    cluster: Cluster,
    ports: [u16; 3],
    /// The tester's, the bots and the witnesses.
    players: f64,
    reading_pace: Mutex<Interval>,
}

fn is_full() -> bool {
    std::env::var_os("FULL").is_some()
}

fn node_at(database_url: &str, port: u16) -> Server {
    let lease = if is_full() { "" } else { LEASE };
    let database = format!("{database_url}?application_name=http://127.0.0.1:{port}");
    Server::with_flags(&format!(
        "--database-url {database} --port {port} --threads 1 --trusted-proxy 127.0.0.1 {lease}"
    ))
}

fn proxy(ports: [u16; 3]) -> (Process, String) {
    let address = format!("127.0.0.1:{}", free_port());
    let mut haproxy = daemon("haproxy");
    haproxy.args(["-db", "-f", concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/haproxy.cfg")]);
    for (port, number) in ports.iter().zip(1..) {
        haproxy.env(format!("TICKPIT_NODE_{number}"), format!("127.0.0.1:{port}"));
    }
    haproxy.env("TICKPIT_BIND", &address).stdout(Stdio::null()).stderr(Stdio::null());
    (Process(haproxy.spawn().expect("this needs HAProxy installed")), format!("http://{address}"))
}

fn primary() -> Database {
    if is_full() { Database::with(&[]) } else { database() }
}

impl Site {
    async fn under_load() -> Self {
        let database = primary();
        Self::on(&database.url.clone(), database).await
    }

    /// The nodes reach the database at `url`.
    async fn on(url: &str, database: Database) -> Self {
        let (mut cluster, mut ports) = (Cluster { nodes: Vec::new(), database }, [0; 3]);
        for port in &mut ports {
            *port = free_port();
            cluster.nodes.push(node_at(url, *port));
        }
        cluster.settle().await;
        let (_proxy, url) = proxy(ports);
        eventually(async || std::net::TcpStream::connect(&url["http://".len()..]).ok()).await;
        let (mut games, mut witnesses) = (Vec::new(), Vec::new());
        for node in &cluster.nodes {
            witnesses.push(Witness::start(node, &url).await);
            let arena = json!({"template": "loadtest", "keep": true, "maxPlayers": 2, "timeLimitSeconds": 3000, "lobbySeconds": 600, "bots": [{"kind": "rover", "count": 2}]});
            let game = node.lobby(arena, &[]).await;
            let id = game.path.rsplit('/').next().unwrap();
            let mut bot = tickpit();
            bot.args(["bot", "rover", "--json", "--url", &url, "--arena", id]);
            let bot = Process(bot.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
            eventually(async || {
                node.get(&game.path, HOST).await.data(200)["players"].get(0).cloned()
            })
            .await;
            node.host_action(&game, "start").await;
            games.push((game, bot));
        }
        let (players, ramp) = if is_full() { (600, "4") } else { (24, "0.5") };
        let mut tester = tickpit();
        tester.args(["loadtest", "--json", "--duration=1800", "--url", &url, "--host-token", HOST]);
        tester.args(["--players", &players.to_string(), "--ramp", ramp]);
        let tester = Process(tester.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut reading_pace = tokio::time::interval(Duration::from_millis(100));
        reading_pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let site = Self {
            tester,
            games,
            witnesses,
            _proxy,
            cluster,
            ports,
            players: f64::from(players) + OWN_STREAMS,
            reading_pace: Mutex::new(reading_pace),
        };
        site.plays_on(2.5).await;
        site
    }

    async fn total(&self, metric: &str) -> f64 {
        // At full size the machine has no time to spare for readings.
        if is_full() {
            self.reading_pace.lock().await.tick().await;
        }
        let readings = self.cluster.nodes.iter().map(|node| node.metric(metric));
        futures_util::future::join_all(readings).await.iter().sum()
    }

    async fn has_every_player(&self) {
        eventually(async || (self.total("tickpit_streams").await >= self.players).then_some(()))
            .await;
    }

    /// Waits until every player is connected, and they have had this many seconds of frames.
    async fn plays_on(&self, seconds: f64) {
        self.has_every_player().await;
        let seconds = if is_full() { seconds * 4.0 } else { seconds };
        let enough = self.total("tickpit_frames_total").await + self.players * 20.0 * seconds;
        eventually(async || (self.total("tickpit_frames_total").await >= enough).then_some(()))
            .await;
    }

    async fn takes_over(&self, arenas: f64) {
        eventually(async || (self.total("tickpit_takeovers_total").await == arenas).then_some(()))
            .await;
    }

    /// The node with the most players.
    async fn take_busiest(&mut self) -> (Server, f64) {
        let readings = self.cluster.nodes.iter().map(|node| node.metric("tickpit_streams"));
        let streams = futures_util::future::join_all(readings).await.into_iter().enumerate();
        let (place, streams) = streams.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        (self.cluster.nodes.remove(place), streams)
    }

    /// Returns the tester's account of resumed seats, once no rule was broken and no match lost.
    async fn finish(mut self) -> Value {
        self.plays_on(1.5).await;
        kill_process(Pid::from_child(&self.tester.0), Signal::INT).unwrap();
        let report: Value = serde_json::from_reader(self.tester.0.stdout.take().unwrap()).unwrap();
        for key in ["resumptions", "resultsChecked", "signalsChecked", "errorsByKind", "frameGapMs"]
        {
            println!("{key}: {}", report[key]);
        }
        assert_eq!(report["violations"], 0, "{}", report["examples"]);
        assert!(report["resultsChecked"].as_u64() > Some(0));
        // Twenty kills take longer than a match does.
        assert!(is_full() || report["matchesEnded"] == 0);
        assert_eq!(self.total("tickpit_matches_lost_total").await, 0.0);
        for (game, bot) in &mut self.games {
            let result = end_and_verify(&self.cluster.nodes[0], game).await;
            assert_eq!(
                serde_json::from_reader::<_, Value>(bot.0.stdout.take().unwrap()).unwrap(),
                result
            );
        }
        for witness in self.witnesses {
            println!("acked commands that ran: {}", witness.check(&self.cluster.nodes[0]).await);
        }
        report["resumptions"].clone()
    }
}

fn assert_moved(resumptions: &Value, streams: f64) {
    let figure = |key: &str| resumptions[key].as_f64().unwrap();
    assert!(figure("count") >= streams && figure("maxRewindSeconds") == 0.0, "{resumptions}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and HAProxy"]
async fn nodes_that_are_killed_take_back_no_tick_and_no_acked_command() {
    let (mut site, mut moved) = (Site::under_load().await, 0.0);
    for _ in 0..if is_full() { 20 } else { 3 } {
        let (mut victim, streams) = site.take_busiest().await;
        let arenas = victim.metric("tickpit_arenas").await;
        assert_eq!(victim.metric("tickpit_matches_lost_total").await, 0.0);
        let killed_at = Instant::now();
        victim.kill();
        site.has_every_player().await;
        println!("the players of {arenas} arenas were back after {:.2?}", killed_at.elapsed());
        let port = victim.url.rsplit(':').next().unwrap().parse().unwrap();
        site.plays_on(0.25).await;
        site.cluster.nodes.push(node_at(&site.cluster.database.url, port));
        site.cluster.settle().await;
        site.plays_on(0.5).await;
        moved += streams - OWN_STREAMS;
    }
    // Twenty kills outlast the first matches, and a seat in one that has just ended is not resumed.
    assert_moved(&site.finish().await, if is_full() { 0.9 * moved } else { moved });
}

#[tokio::test]
#[ignore = "needs PostgreSQL and HAProxy"]
async fn a_failover_to_a_synchronous_standby_loses_nothing() {
    let primary = primary();
    let (standby, relay) = (primary.standby(), Relay::to(primary.port));
    sql(&primary.url, "ALTER SYSTEM SET synchronous_standby_names = '*'");
    sql(&primary.url, "SELECT pg_reload_conf()");
    let is_in_step = || sql(&primary.url, "SELECT sync_state FROM pg_stat_replication") == "sync";
    eventually(async || is_in_step().then_some(())).await;
    let url = primary.url.replace(&primary.port.to_string(), &relay.port.to_string());
    let mut site = Site::on(&url, primary).await;

    // The name leads to the standby before that is promoted.
    relay.switch_to(standby.port);
    site.cluster.database.stop();
    site.cluster.database = standby;
    for node in &site.cluster.nodes {
        let says_why =
            async || node.get("/readyz", ANYONE).await.body.to_string().contains("read-only");
        eventually(async || says_why().await.then_some(())).await;
    }
    let promoted_at = Instant::now();
    site.cluster.sql("SELECT pg_promote()");
    eventually(async || (site.total("tickpit_stalled_arenas").await == 0.0).then_some(())).await;
    println!("every match played again {:.2?} after the promotion", promoted_at.elapsed());
    site.plays_on(1.0).await;
    assert_eq!(site.finish().await["count"], 0, "no arena moved");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and HAProxy"]
async fn a_node_that_wakes_past_its_lease_writes_nothing_and_joins_again() {
    let mut site = Site::under_load().await;
    let (sleeper, streams) = site.take_busiest().await;
    let arenas = sleeper.metric("tickpit_arenas").await;
    sleeper.signal(Signal::STOP);
    site.takes_over(arenas).await;
    site.plays_on(0.5).await;
    site.cluster.sql(
        "CREATE TABLE writers (name text);
         CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
             'BEGIN INSERT INTO writers VALUES (current_setting(''application_name'')); RETURN NEW; END';
         CREATE TRIGGER noting AFTER INSERT OR UPDATE ON journals FOR EACH ROW EXECUTE FUNCTION note()",
    );
    sleeper.signal(Signal::CONT);
    reaches(&sleeper, "tickpit_leases_lost_total", 1.0).await;
    site.cluster.nodes.push(sleeper);
    site.cluster.settle().await;
    let sleeper = site.cluster.nodes.last().unwrap();
    assert_eq!(sleeper.metric("tickpit_arenas").await, 0.0);
    let seams = "SELECT count(*) FROM (
        SELECT start, lag(start + length(bytes)) OVER (PARTITION BY session_id ORDER BY start) AS due
        FROM journals) AS pieces WHERE start != due";
    assert_eq!(site.cluster.sql(seams), "0", "every journal is one history");
    let writers = site.cluster.sql("SELECT DISTINCT name FROM writers");
    assert!(!writers.is_empty() && writers.lines().all(|name| name != sleeper.url), "{writers}");
    assert_moved(&site.finish().await, streams - OWN_STREAMS);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and HAProxy"]
async fn a_rolling_restart_rewinds_nothing() {
    let mut site = Site::under_load().await;
    for (place, port) in site.ports.into_iter().enumerate() {
        site.cluster.nodes[place].terminate();
        assert_eq!(site.cluster.nodes[place].exit_code().await, Some(0));
        site.cluster.nodes[place] = node_at(&site.cluster.database.url, port);
        site.cluster.settle().await;
        site.plays_on(0.5).await;
    }
    let players = site.players;
    assert_moved(&site.finish().await, players - OWN_STREAMS);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and HAProxy"]
async fn matches_wait_for_a_database_that_is_away_and_stay_where_they_are() {
    let mut site = Site::under_load().await;
    let leases = site.cluster.sql("SELECT string_agg(epoch::text, ' ' ORDER BY epoch) FROM nodes");
    let (stopped_at, arenas) = (Instant::now(), site.total("tickpit_arenas").await);
    site.cluster.database.stop();
    eventually(async || (site.total("tickpit_stalled_arenas").await == arenas).then_some(())).await;
    let ticks = site.total("tickpit_ticks_total").await;
    // Past the lease, so that all three lapse.
    let outage = Duration::from_secs(if is_full() { 20 } else { 4 });
    let checking = eventually(async || {
        for node in &site.cluster.nodes {
            node.get("/readyz", ANYONE).await.error(503, "unavailable");
            node.get("/healthz", ANYONE).await.data(200);
        }
        (stopped_at.elapsed() > outage).then_some(())
    });
    checking.await;
    assert_eq!(site.total("tickpit_ticks_total").await, ticks);

    site.cluster.database.start();
    for node in &site.cluster.nodes {
        eventually(async || (node.get("/readyz", ANYONE).await.status == 200).then_some(())).await;
    }
    site.plays_on(1.0).await;
    assert_eq!(
        site.cluster.sql("SELECT string_agg(epoch::text, ' ' ORDER BY epoch) FROM nodes"),
        leases
    );
    assert_eq!(site.finish().await["count"], 0);
}

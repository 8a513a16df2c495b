//! A league of bots of known strength on three nodes, through kills and a restart of all.
//! `LEAGUE_BOTS=200 LEAGUE_MATCHES=50` plays it at full size, and `--nocapture` prints the figures.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::{
    league::{LEAGUE, account, folder_with_arenas, seats_in, withdraw},
    postgres::free_port,
};

/// From the weakest bot to the strongest.
const RANGE_ELO: f64 = 1000.0;

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

struct Bot {
    number: usize,
    bots: usize,
    key: String,
    ports: [u16; 3],
    http: reqwest::Client,
    /// By match, whether it won.
    results: Mutex<BTreeMap<String, bool>>,
    waits: Mutex<Vec<Duration>>,
}

impl Bot {
    /// Tries one node after another until one answers.
    async fn call(&self, method: &str, path: &str, token: &str, body: &Value) -> (u16, Value) {
        for port in self.ports.iter().cycle().skip(self.number) {
            let request = self
                .http
                .request(method.parse().unwrap(), format!("http://127.0.0.1:{port}{path}"));
            if let Ok(reply) = request.bearer_auth(token).body(body.to_string()).send().await
                && let status @ ..500 = reply.status().as_u16()
                && let Ok(mut body) = reply.json::<Value>().await
            {
                return (status, body["data"].take());
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        unreachable!()
    }

    /// Both bots draw the same winner from the match's id, with the odds of their strengths. The other withdraws.
    async fn play(self: Arc<Self>) {
        loop {
            let asked = Instant::now();
            let assignment =
                match self.call("POST", &format!("{LEAGUE}/queue"), &self.key, &json!({})).await {
                    (200, assignment) => assignment,
                    (202, _) => continue,
                    (status, _) => return assert_eq!(status, 409),
                };
            self.waits.lock().unwrap().push(asked.elapsed());
            let (id, other) = (
                text(&assignment["sessionId"]),
                text(&assignment["opponent"])[4..].parse::<usize>().unwrap(),
            );
            let lead_elo = self.number.abs_diff(other) as f64 * RANGE_ELO / (self.bots - 1) as f64;
            let is_upset = xxh3_64(id.as_bytes()) as f64 / (u64::MAX as f64)
                < 1.0 / (1.0 + 10f64.powf(lead_elo / 400.0));
            let (wins, seat) = ((self.number > other) != is_upset, &seats_in(&assignment)[0]);
            self.results.lock().unwrap().insert(id.into(), wins);
            let mut command = if wins { wait() } else { withdraw() };
            command["requestId"] = 1.into();
            self.call("POST", &format!("{}/actions", seat.path), &seat.token, &command).await;
            self.call("GET", &format!("{}/frame?afterTick=0", seat.path), &seat.token, &json!({}))
                .await;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn through_kills_each_match_is_rated_once_nobody_forfeits_and_the_table_has_the_true_order() {
    let (count, matches) = (setting("LEAGUE_BOTS", 12), setting("LEAGUE_MATCHES", 20));
    let (database, ports) = (database(), [(); 3].map(|()| free_port()));
    let node = |port: u16| {
        Server::on(
            folder_with_arenas(),
            &format!("--arenas arenas --port {port} --database-url {} {LEASE}", database.url),
        )
    };
    let mut nodes = ports.map(node);
    let league =
        json!({"name": "class", "template": "pit", "matchesPerDay": matches, "finalists": 0});
    nodes[1].post("/api/leagues", HOST, league).await.data(201);
    let (mut bots, http) =
        (Vec::new(), reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap());
    for number in 0..count {
        let (key, (results, waits)) =
            (account(&nodes[2], &format!("bot {number}")).await, Default::default());
        bots.push(Arc::new(Bot {
            number,
            bots: count,
            key,
            ports,
            http: http.clone(),
            results,
            waits,
        }));
    }
    let (began, playing) = (
        Instant::now(),
        Vec::from_iter(bots.iter().map(|bot| tokio::spawn(Arc::clone(bot).play()))),
    );
    let played = |bot: &Arc<Bot>| bot.results.lock().unwrap().len();
    let reach = async |share: f64| {
        let is_there =
            || bots.iter().map(played).sum::<usize>() as f64 >= share * (count * matches) as f64;
        eventually(async || is_there().then_some(())).await;
    };
    let mut matches_ended = [0.0; 3];
    // The first is the leader, and then the second is.
    for (share, victims) in [(0.2, &[0][..]), (0.35, &[1]), (0.5, &[0]), (0.7, &[0, 1, 2])] {
        reach(share).await;
        for &victim in victims {
            matches_ended[victim] += nodes[victim].metric("tickpit_matches_ended_total").await;
        }
        victims.iter().for_each(|&victim| nodes[victim].kill());
        victims.iter().for_each(|&victim| nodes[victim] = node(ports[victim]));
    }
    reach(0.85).await;
    // The last bot short of its matches has nobody left to play.
    eventually(async || {
        (bots.iter().filter(|bot| played(bot) < matches).count() <= 1).then_some(())
    })
    .await;
    eventually(async || {
        (sql(&database.url, "SELECT count(*) FROM league_seats") == "0").then_some(())
    })
    .await;
    nodes[0].post(&format!("{LEAGUE}/close"), HOST, "").await.data(200);
    futures_util::future::try_join_all(playing).await.unwrap();

    let table = nodes[1].get(&format!("{LEAGUE}/standings"), ANYONE).await.data(200);
    assert_eq!(table["matches"].to_string(), sql(&database.url, "SELECT count(*) FROM matches"));
    let mut squared_errors = 0.0;
    for (place, row) in table["standings"].as_array().unwrap().iter().enumerate() {
        let bot = &bots[text(&row["name"])[4..].parse::<usize>().unwrap()];
        let wins = bot.results.lock().unwrap().values().filter(|&&wins| wins).count();
        assert_eq!(
            [&row["played"], &row["wins"], &row["forfeits"]],
            [played(bot), wins, 0],
            "{row}"
        );
        squared_errors += ((count - 1 - place).abs_diff(bot.number) as f64).powi(2);
    }
    let correlation = 1.0 - 6.0 * squared_errors / (count * (count * count - 1)) as f64;
    let mut waits = Vec::from_iter(bots.iter().flat_map(|bot| bot.waits.lock().unwrap().clone()));
    waits.sort_unstable();
    let waits = [50, 90, 99].map(|percent| waits[waits.len() * percent / 100]);
    println!(
        "{} matches in {:.0?}; rank correlation {correlation:.3}; waits at 50, 90 and 99% {waits:.2?}",
        table["matches"],
        began.elapsed()
    );
    // The draws are random, and a small field's correlation scatters more.
    assert!(table["total"] == count && correlation >= if count < 100 { 0.7 } else { 0.9 });
    assert!(!matches_ended.contains(&0.0), "each node runs matches: {matches_ended:?}");
}

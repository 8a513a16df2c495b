//! Ordinary players and the host, beside one address that does all the harm that it may.

use std::{
    convert::Infallible,
    time::{Duration, Instant},
};

use futures_util::{SinkExt, StreamExt, future::join_all};
use serde_json::{Value, json};
use tickpit_client::Client;
use tickpit_loadtest::{Cores, LoadTest, OwnServer, Plan, Report, Target};
use tickpit_protocol::Joined;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    sync::oneshot,
    time::{interval, sleep},
};
use tokio_tungstenite::{
    connect_async,
    tungstenite::{Message, client::IntoClientRequest},
};

use crate::{
    Outcome,
    sockets::product,
    targets::{Bound, Row},
};

/// The server takes a header's word for the address.
const ADDRESS: (&str, &str) = ("x-forwarded-for", "203.0.113.1");
const SEATS: usize = 40;
const IDLE_SOCKETS: usize = 16_010;
const SPECTATORS: usize = 300;
const LISTERS: usize = 16;
/// Connections that all ask for one seat's frame, again and again.
const POLLERS: usize = 2000;
const PAUSE: Duration = Duration::from_millis(250);
/// The ordinary players' matches last this long, so their journals are of one size this far apart.
const MATCH_SECONDS: usize = 120;
const SETTLED_SECONDS: usize = 60;

#[derive(Default)]
struct Readings {
    slowest_answer: Duration,
    /// For each second: the bytes stored, and those in memory.
    sizes: Vec<[f64; 2]>,
}

pub fn worst_client(cores: &Cores) -> Outcome<Vec<Row>> {
    let (report, readings) = beside_the_worst(cores, &[], SETTLED_SECONDS)?;
    // The default budget would take far longer to spend.
    let small_budget = ["--max-address-stored-bytes=32MiB"];
    let (_, later) = beside_the_worst(cores, &small_budget, SETTLED_SECONDS + MATCH_SECONDS)?;
    let growth = |measure, index: usize| {
        let [early, late] =
            [0, MATCH_SECONDS].map(|more| later.sizes[SETTLED_SECONDS + more][index] / 1048576.0);
        let measured = format!("{late:.1} MiB; {MATCH_SECONDS} s earlier, {early:.1} MiB");
        Row { measure, measured, figure: late / early, unit: " x", required: Bound::AtMost(1.2) }
    };
    let gaps = report.frame_gap_ms;
    Ok(vec![
        Row {
            measure: "Frames delivered to 200 players beside the worst client",
            measured: format!("p99 gap {} ms, max {} ms", gaps.p99, gaps.max),
            figure: 100.0 * report.delivered_fraction.unwrap_or(0.0),
            unit: "%",
            required: Bound::AtLeast(99.5),
        },
        Row {
            measure: "The host's slowest answer meanwhile",
            measured: "each on a new connection".into(),
            figure: 1e3 * readings.slowest_answer.as_secs_f64(),
            unit: " ms",
            required: Bound::AtMost(1000.0),
        },
        growth("Data folder once that client has spent its budget", 0),
        growth("Server memory by then", 1),
    ])
}

fn beside_the_worst(cores: &Cores, flags: &[&str], seconds: usize) -> Outcome<(Report, Readings)> {
    let open_files = tickpit_server::raise_open_file_limit();
    let flags = [&["--trusted-proxy=127.0.0.1"], flags].concat();
    let server = OwnServer::with_flags(product(), &flags, "benchmark", cores)?;
    let (target, (done, is_done)) = (&server.target, oneshot::channel::<()>());
    let (hosts, worsts) = (cores.runtime()?, cores.runtime()?);
    std::thread::scope(|scope| {
        // Each has its own thread, so that no wait in this process passes for the server's.
        let host = scope.spawn(|| {
            let _done = done;
            hosts.block_on(be_the_host(target, seconds + 1)).map_err(|error| error.to_string())
        });
        let worst = scope.spawn(|| {
            worsts.block_on(async {
                tokio::select! {
                    _ = is_done => Ok(()),
                    Err(error) = be_the_worst(target) => Err(error.to_string()),
                }
            })
        });
        let plan = Plan { duration: Duration::from_secs(seconds as u64), ..Plan::default() };
        let interruption = Box::pin(std::future::pending());
        let report =
            LoadTest { target, cores, open_files, interruption, progress: &|_| {} }.run(&plan)?;
        if report.errors + report.violations > 0 {
            return Err(format!("the ordinary players were harmed: {:?}", report.rows()).into());
        }
        worst.join().expect("it does not panic")?;
        Ok((report, host.join().expect("it does not panic")?))
    })
}

async fn be_the_host(target: &Target, seconds: usize) -> Outcome<Readings> {
    let (mut readings, mut each_second) = (Readings::default(), interval(Duration::from_secs(1)));
    let http = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build()?;
    for _ in 0..seconds {
        each_second.tick().await;
        let mut ask = async |method: &str, path: &str, body: Value| {
            let request = http.request(method.parse()?, format!("{}{path}", target.url));
            let began = Instant::now();
            let response = request.bearer_auth(&target.host_token).json(&body).send().await?;
            let text = response.error_for_status()?.text().await?;
            readings.slowest_answer = readings.slowest_answer.max(began.elapsed());
            Outcome::Ok(text)
        };
        let created =
            ask("POST", "/api/arenas", json!({"template": "duel", "keep": false})).await?;
        let id = serde_json::from_str::<Value>(&created)?["data"]["arenaId"].take();
        ask("GET", "/api/arenas", Value::Null).await?;
        ask("DELETE", &format!("/api/arenas/{}", id.as_str().unwrap_or_default()), Value::Null)
            .await?;
        let metrics = ask("GET", "/metrics", Value::Null).await?;
        let value =
            |name| metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        let sizes = value("tickpit_data_bytes").zip(value("process_resident_memory_bytes"));
        readings.sizes.push(sizes.ok_or("this system does not report memory")?.into());
    }
    Ok(readings)
}

/// Whatever is refused or dropped, it tries again.
async fn be_the_worst(target: &Target) -> Outcome<Infallible> {
    let (url, http) = (&target.url, reqwest::Client::builder().no_proxy().build()?);
    let host = Client::new(url)?.with_token(&target.host_token);
    let public = json!({"template": "loadtest", "spectators": "public", "timeLimitSeconds": 600});
    let public = host.create_arena(&public).await?.arena_id;
    host.start_arena(&public).await?;
    let spectate = format!("{}/api/arenas/{public}/spectate", url.replacen("http", "ws", 1));

    let socket_address = &url["http://".len()..];

    let play = async |body: Value| {
        let request = http.post(format!("{url}/api/play")).header(ADDRESS.0, ADDRESS.1).json(&body);
        let reply: Value = request.send().await.ok()?.json().await.ok()?;
        serde_json::from_value::<Joined>(reply.get("data")?.clone()).ok()
    };
    let duel = async || play(json!({"gaii": "a", "opponent": "idle"})).await;
    let draw = async || flood(&duel().await?.stream_url).await;
    let polled = duel().await.ok_or("the worst client got no seat")?;
    let poll = async || {
        let frame = polled.frame_url.strip_prefix(url)?;
        let (name, address) = ADDRESS;
        let request = format!(
            "GET {frame}?tiles=none HTTP/1.1\r\n{name}: {address}\r\nauthorization: Bearer {}\r\n\r\n",
            polled.token
        );
        let (mut socket, mut reply) =
            (TcpStream::connect(socket_address).await.ok()?, vec![0; 16 * 1024]);
        loop {
            socket.write_all(request.as_bytes()).await.ok()?;
            socket.read(&mut reply).await.ok().filter(|&count| count > 0)?;
        }
    };
    // The name is taken in the last lobby, so each opens another.
    let hoard = async || play(json!({"gaii": "a", "template": "skirmish"})).await.map(drop);
    let idle =
        async || TcpStream::connect(socket_address).await.ok()?.read_u8().await.ok().map(drop);
    let list = async || {
        loop {
            let request = http.get(format!("{url}/api/arenas")).header(ADDRESS.0, ADDRESS.1);
            request.send().await.ok()?.bytes().await.ok()?;
        }
    };
    let watch = async || {
        let mut request = (&spectate).into_client_request().ok()?;
        request.headers_mut().insert(ADDRESS.0, ADDRESS.1.parse().ok()?);
        let (socket, _) = connect_async(request).await.ok()?;
        tokio::io::copy(&mut socket.into_inner(), &mut tokio::io::sink()).await.ok().map(drop)
    };
    tokio::join!(
        for_ever(SEATS, draw),
        for_ever(4, hoard),
        for_ever(IDLE_SOCKETS, idle),
        for_ever(LISTERS, list),
        for_ever(POLLERS, poll),
        for_ever(SPECTATORS, watch)
    );
    Err("the worst client has stopped".into())
}

async fn for_ever(at_once: usize, attempt: impl AsyncFn() -> Option<()>) {
    let repeating = async |_| {
        loop {
            attempt().await;
            sleep(PAUSE).await;
        }
    };
    join_all((0..at_once).map(repeating)).await;
}

/// Sends the longest command with the largest drawing at each step, and reads frames with all tiles.
async fn flood(stream_url: &str) -> Option<()> {
    let point = json!({"x": 3.123_456_789_012_345, "y": 3.123_456_789_012_345});
    let command = json!({
        "type": "command",
        "actions": [{"type": "move", "waypoints": vec![&point; 32]}, {"type": "signal", "message": "語".repeat(256)}],
        "debug": {
            "text": "語".repeat(512),
            "lines": vec![json!({"from": point, "to": point, "color": "#ff00ff"}); 32],
            "circles": vec![json!({"center": point, "radiusMeters": 1.5, "color": "#ff00ff"}); 16],
        },
    });
    let (command, mut steps) =
        (Message::text(command.to_string()), interval(Duration::from_millis(50)));
    let (mut socket, _) = connect_async(stream_url).await.ok()?;
    loop {
        tokio::select! {
            _ = steps.tick() => socket.send(command.clone()).await.ok()?,
            message = socket.next() => drop(message?.ok()?),
        }
    }
}

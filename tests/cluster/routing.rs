//! Any node answers any request.

use futures_util::future::join_all;
use serde_json::json;

use super::*;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn arenas_are_spread_and_every_node_serves_all_of_them() {
    let cluster = Cluster::of(3, "").await;
    let mut games = Vec::new();
    for _ in 0..6 {
        games.push(cluster.nodes[0].duel(json!({})).await);
    }
    let ids = Vec::from_iter(games.iter().map(|(_, ada, _)| ada.joined["arenaId"].clone()));
    for node in &cluster.nodes {
        assert!(node.metric("tickpit_arenas").await >= 1.0);
        let listed = node.get("/api/arenas", HOST).await.data(200);
        let listed = listed.as_array().unwrap();
        assert_eq!(Vec::from_iter(listed.iter().map(|it| it["arenaId"].clone())), ids);
        assert!(listed.iter().all(|arena| arena["seed"].is_number()));
        for path in ["/api/arenas/none", "/api/arenas/%00", "/api/matches/%00", "/watch/none"] {
            node.get(path, HOST).await.error(404, "not-found");
        }
    }

    let (game, ada, bob) = games.iter().find(|(game, ..)| cluster.owner_of(game) == 1).unwrap();
    assert!(text(&ada.joined["frameUrl"]).starts_with(&cluster.nodes[0].url));
    for (node, tick) in cluster.nodes.iter().zip([3, 6, 9]) {
        let mut socket = node.stream(ada, "").await;
        socket.frame().await;
        socket.command(wait()).await;
        socket.until("ack").await;
        node.act(bob, wait()).await.data(202);
        node.step(game, 1).await;
        assert_eq!(socket.frame().await["state"]["tick"], tick);
        assert_eq!(node.frame(bob, "").await["state"]["tick"], tick);
        node.get(&format!("{}/frame", ada.path), &bob.token).await.error(403, "forbidden");
        assert_eq!(node.get("/api/whoami", &ada.token).await.data(200)["role"], "player");
        assert_eq!(node.get("/feel", &game.spectator_token).await.body["frame"], tick);
        node.get("/feel", &ada.token).await.error(403, "forbidden");
        assert_eq!(node.get("/feel", HOST).await.status, 200);
    }
    let result = end_and_verify(&cluster.nodes[2], game).await;
    for node in &cluster.nodes {
        assert_eq!(
            node.get("/api/matches", ANYONE).await.data(200)["matches"][0]["result"],
            result
        );
        node.get(&game.path, HOST).await.error(404, "not-found");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn players_who_come_to_different_nodes_at_once_fill_one_lobby_and_then_the_next() {
    let cluster = Cluster::of(3, "").await;
    let seeking = cluster.nodes.iter().cycle().zip(0..12).map(|(node, number)| {
        node.post(
            "/api/play",
            ANYONE,
            json!({"gaii": format!("p{number}"), "template": "loadtest"}),
        )
    });
    let mut seated = std::collections::BTreeMap::<_, u32>::new();
    for reply in join_all(seeking).await {
        *seated.entry(text(&reply.data(201)["arenaId"]).to_owned()).or_default() += 1;
    }
    let mut counts = Vec::from_iter(seated.into_values());
    counts.sort();
    assert_eq!(counts, [4, 8]);
    assert_eq!(cluster.sql("SELECT count(DISTINCT epoch) FROM arenas"), "2");
    for body in [json!({"gaii": "p", "template": "none"}), json!({"gaii": "", "template": "duel"})]
    {
        assert_eq!(cluster.nodes[1].post("/api/play", ANYONE, body).await.status / 100, 4);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_client_cannot_pass_for_a_node_and_its_joins_count_where_it_came_in() {
    let cluster = Cluster::of(2, "--max-joins-per-minute 2").await;
    let game = cluster.nodes[0].lobby(room(json!({"maxPlayers": 2})), &[]).await;
    let other = &cluster.nodes[1 - cluster.owner_of(&game)];
    let mut statuses = Vec::new();
    for gaii in ["ada", "bob", "cyd"] {
        let request = (other.request("POST", &format!("{}/players", game.path), ANYONE))
            .header("x-forwarded-for", "192.0.2.1")
            .header("x-tickpit-node-key", "a guess")
            .header("x-tickpit-address", "http://example.com");
        let response = request.json(&json!({"gaii": gaii})).send().await.unwrap();
        statuses.push(response.status().as_u16());
        assert!(!response.text().await.unwrap().contains("example.com"));
    }
    assert_eq!(statuses, [201, 201, 429]);
    let foreign = other.request("GET", &game.path, ANYONE).header("origin", "http://example.com");
    assert_eq!(foreign.send().await.unwrap().status(), 403);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_seat_points_at_its_owner_if_that_has_a_public_url() {
    let mut cluster = Cluster::of(1, "--max-arenas 1").await;
    cluster.nodes.push(cluster.node("--public-url https://example.com/node-2/"));
    cluster.settle().await;
    let seat = cluster.nodes[0].post("/api/play", ANYONE, json!({"gaii": "ada"})).await.data(201);
    assert!(text(&seat["streamUrl"]).starts_with("wss://example.com/node-2/api/arenas/"), "{seat}");
    assert!(text(&seat["actionsUrl"]).starts_with("https://example.com/node-2/api/arenas/"));
    assert!(text(&seat["watchUrl"]).starts_with(&cluster.nodes[0].url));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_cluster_has_one_host_token_and_one_demo_which_outlives_its_node() {
    let database = database();
    let node = || Server::with(|command| command.args(["--database-url", &database.url]));
    let (mut first, second) = (node(), node());
    assert_eq!(first.greeting.last(), second.greeting.last());
    assert!(!first.data().exists());
    let demo = async |node: &Server| {
        let reply = node.get("/api/arenas/demo", ANYONE).await;
        (reply.status == 200).then(|| reply.data(200)["state"]["sessionId"].take())
    };
    let on_the_first = eventually(async || demo(&second).await).await;
    assert_eq!(second.metric("tickpit_arenas").await, 0.0);
    assert_eq!(second.get("/api/arenas", ANYONE).await.data(200).as_array().unwrap().len(), 1);
    first.terminate();
    assert_eq!(first.exit_code().await, Some(0));
    assert_ne!(eventually(async || demo(&second).await).await, on_the_first);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn with_a_port_for_nodes_their_key_counts_only_there_and_lists_and_limits_still_span_them() {
    let cluster =
        Cluster::of(2, "--cluster-port 0 --trusted-proxy 127.0.0.1 --max-arenas-per-address 1")
            .await;
    let (node, mut ids) = (&cluster.nodes[0], Vec::new());
    let play = || {
        node.request("POST", "/api/play", ANYONE)
            .header("x-forwarded-for", "203.0.113.1")
            .json(&json!({"gaii": "cy", "opponent": "idle"}))
    };
    let mut statuses = Vec::new();
    for _ in 0..4 {
        statuses.push(play().send().await.unwrap().status().as_u16());
        node.lobby(room(json!({})), &["ada"]).await;
    }
    assert!(
        statuses[0] == 201 && statuses.iter().filter(|&&it| it == 429).count() >= 2,
        "{statuses:?}"
    );
    assert!(cluster.nodes[1].metric("tickpit_arenas").await >= 1.0);

    let mut query = String::from("limit=2");
    for node in cluster.nodes.iter().cycle() {
        let page = node.get(&format!("/api/arenas?player=ada&{query}"), ANYONE).await.body;
        ids.extend(
            page["data"].as_array().unwrap().iter().map(|it| text(&it["arenaId"]).to_owned()),
        );
        let Some(cursor) = page["nextCursor"].as_str() else { break };
        query = format!("limit=1&cursor={cursor}");
    }
    assert_eq!(
        ids.join("\n"),
        cluster.sql("SELECT id FROM arenas WHERE NOT is_anonymous ORDER BY position")
    );

    // Only another node's `/readyz` is told the roster.
    let key = cluster.sql("SELECT value FROM secrets WHERE name = 'node-key'");
    for (url, is_taken) in
        [(node.url.clone(), false), (cluster.sql("SELECT min(url) FROM nodes"), true)]
    {
        let request =
            reqwest::Client::builder().no_proxy().build().unwrap().get(format!("{url}/readyz"));
        let response = request
            .header("x-tickpit-node-key", &key)
            .header("x-tickpit-address", &url)
            .send()
            .await
            .unwrap();
        assert_eq!(response.headers().contains_key("x-tickpit-roster"), is_taken);
    }

    let printed = outcome(
        tickpit().args(["host-token", "--database-url", &cluster.database.url]).output().unwrap(),
    )
    .1;
    let untold = Server::with(|command| {
        command.args(["--no-demo", "--database-url", &cluster.database.url])
    });
    assert_eq!(untold.get("/api/whoami", printed.trim()).await.data(200)["role"], "host");
    assert!(!untold.greeting.concat().contains(printed.trim()));
}

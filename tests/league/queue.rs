//! Being paired, forfeits, challenges, and what the table makes of it.

use super::*;

#[tokio::test]
async fn two_who_wait_are_paired_keep_their_seats_through_a_crash_and_swap_them_on_a_new_secret_seed()
 {
    let mut class = Class::with(json!({})).await;
    let sides = class.pair(["ada", "bob"]).await;
    assert_eq!(
        rows(&json!(sides), &["kind", "opponent", "version"]),
        ["rated bob default", "rated ada default"]
    );
    let seat = &seats_in(&sides[0])[0];
    let frame = class.server.frame(seat, "").await;
    let told = [
        &frame["arenaBaseline"]["clock"],
        &frame["state"]["phase"],
        &frame["state"]["timeBankSeconds"],
    ];
    assert_eq!(told, [&json!("lockstep"), &json!("live"), &json!(60.0)]);
    let arena = format!("/api/arenas/{}", text(&sides[0]["arenaId"]));
    assert!(class.server.get(&arena, &class.keys["ada"]).await.data(200).get("seed").is_none());

    class.restart();
    assert_eq!(class.queue("ada", json!({"version": "v2"})).await.data(200), sides[0]);
    let first = class.decide(&sides).await;
    class.restart();
    let again = class.pair(["ada", "bob"]).await;
    assert_eq!(again[0]["seats"][0]["playerId"], sides[1]["seats"][0]["playerId"]);
    assert_ne!(class.decide(&again).await["seed"], first["seed"]);
    let columns = ["rank", "name", "version", "played", "wins", "draws", "losses", "forfeits"];
    assert_eq!(
        class.table(2, &columns).await,
        ["1 ada default 2 2 0 0 0", "2 bob default 2 0 0 2 0"]
    );
    assert_eq!(verified(&class.server.replay(&first["sessionId"], ANYONE).await), first);
}

#[tokio::test]
async fn each_version_has_its_own_rating_and_a_late_result_goes_to_the_version_that_was_paired() {
    let class = Class::with(json!({})).await;
    let as_version = async |version: &str| {
        let replies = tokio::join!(
            class.queue("bob", json!({})),
            class.queue("ada", json!({"version": version}))
        );
        [replies.0.data(200), replies.1.data(200)]
    };
    let old = as_version("old").await;
    assert_eq!(as_version("new").await[1]["version"], "old");
    class.decide(&old).await;
    let [bob, ada] = as_version("new").await;
    class.decide(&[ada, bob]).await;
    assert_eq!(
        class.table(2, &["name", "version", "wins", "losses"]).await,
        ["ada new 1 0", "bob default 1 1"]
    );

    let page = class.read("/players/ADA").await;
    assert_eq!(rows(&page["versions"], &["version", "rank", "played"]), ["new 1 1", "old 0 1"]);
    assert_eq!(rows(&page["history"], &["version", "played"]).last().unwrap(), "new 1");
    assert_eq!(rows(&page["headToHead"], &["opponent", "wins", "draws", "losses"]), ["bob 1 0 1"]);
    let latest = class.read("/matches?player=ada&limit=1").await;
    let earlier =
        class.read(&format!("/matches?limit=1&cursor={}", text(&latest["nextCursor"]))).await;
    assert_eq!(json!([latest["matches"][0], earlier["matches"][0]]), page["matches"]);
    assert_eq!(
        (&earlier["matches"][0]["sessionId"], earlier.get("nextCursor")),
        (&old[0]["sessionId"], None)
    );
}

#[tokio::test]
async fn a_no_show_leaving_and_an_empty_bank_are_forfeits_that_the_result_states() {
    let class = Class::with(json!({"template": "yard", "noShowSeconds": 1})).await;
    let (server, forfeits) = (&class.server, |result: Value| {
        Vec::from_iter(
            rows(&result["ranking"], &["gaii", "forfeit"])
                .into_iter()
                .filter(|it| !it.ends_with("null")),
        )
    });
    let [ada, bob] = class.pair(["ada", "bob"]).await;
    futures_util::future::join_all(
        seats_in(&ada).iter().chain(&seats_in(&bob)[..1]).map(|it| server.frame(it, "")),
    )
    .await;
    assert_eq!(
        forfeits(class.result_of(&ada).await),
        ["bob #2 it did not show up in 1 s (turn 1)"]
    );

    server
        .send("PATCH", LEAGUE, HOST, json!({"template": "blitz", "noShowSeconds": 60}))
        .await
        .data(200);
    let [ada, cy] = class.pair(["ada", "cy"]).await;
    server.send("DELETE", &seats_in(&cy)[0].path, &class.keys["cy"], "").await.data(200);
    assert_eq!(forfeits(class.result_of(&ada).await), ["cy it left the match (turn 1)"]);

    let [ada, dee] = class.pair(["ada", "dee"]).await;
    for side in [&ada, &ada, &dee] {
        server.act(&seats_in(side)[0], wait()).await.data(202);
    }
    assert_eq!(forfeits(class.result_of(&ada).await), ["dee its time bank ran out (turn 2)"]);
    let table = class.table(3, &["name", "wins", "losses", "forfeits"]).await;
    assert_eq!(table, ["ada 3 0 0", "bob 0 1 1", "cy 0 1 1", "dee 0 1 1"]);
}

#[tokio::test]
async fn a_bot_that_has_just_forfeited_or_has_had_its_matches_for_the_day_is_passed_over() {
    let class = Class::with(json!({"anchors": ["idle"]})).await;
    let first = class.queue("ada", json!({})).await.data(200);
    assert_eq!(first["opponent"], "idle");
    class.server.send("DELETE", &seats_in(&first)[0].path, &class.keys["ada"], "").await.data(200);
    let second = class.queue("ada", json!({})).await.data(200);
    let matches = class.read("/matches").await["matches"].take();
    assert_eq!(matches[0]["sessionId"], second["sessionId"]);
    assert!(
        matches[0]["startedAtMs"].as_u64().unwrap()
            >= matches[1]["endedAtMs"].as_u64().unwrap() + 2000
    );
    assert_eq!(class.table(1, &["name", "anchor"]).await, ["idle true", "ada false"]);

    class
        .server
        .send("PATCH", LEAGUE, HOST, json!({"anchors": [], "matchesPerDay": 1}))
        .await
        .data(200);
    class.play("bob", "cy").await;
    class.server.send("PATCH", LEAGUE, HOST, json!({"anchors": ["idle"]})).await.data(200);
    tokio::select! {
        _ = class.queue("bob", json!({})) => panic!("bob has had its match"),
        dee = class.queue("dee", json!({})) => assert_eq!(dee.data(200)["opponent"], "idle"),
    }
}

#[tokio::test]
async fn new_settings_hold_at_once_for_those_who_wait() {
    let class = Class::with(json!({"matchesPerDay": 1})).await;
    class.play("ada", "bob").await;
    let changes = json!({"matchesPerDay": 2, "members": ["ada", "cy"], "anchors": ["idle"]});
    let (ada, bob, _) =
        tokio::join!(class.queue("ada", json!({})), class.queue("bob", json!({})), async {
            class.play("cy", "dee").await;
            class.server.send("PATCH", LEAGUE, HOST, changes).await.data(200)
        });
    assert_eq!(ada.data(200)["opponent"], "idle");
    bob.error(403, "forbidden");
}

#[tokio::test]
async fn a_challenge_is_unrated_and_a_match_that_the_host_aborts_is_nobodys() {
    let class = Class::with(json!({})).await;
    let path = format!("{LEAGUE}/challenges");
    let challenge = async |name: &str, opponent: &str| {
        class.server.post(&path, &class.keys[name], json!({"opponent": opponent})).await
    };
    challenge("ada", "ada").await.error(400, "invalid-request");
    challenge("ada", "nobody").await.error(404, "not-found");
    let (ada, bob) = tokio::join!(challenge("ada", "bob"), class.queue("bob", json!({})));
    let sides = [ada.data(200), bob.data(200)];
    assert_eq!(rows(&json!(sides), &["kind", "opponent"]), ["challenge bob", "challenge ada"]);
    let aborted = class.pair(["ada", "cy"]).await;
    class.decide(&sides).await;
    class
        .server
        .send("DELETE", &format!("/api/arenas/{}", text(&aborted[0]["arenaId"])), HOST, "")
        .await
        .data(200);
    let (cy, dee) = tokio::join!(challenge("cy", "dee"), challenge("dee", "cy"));
    class.decide(&[cy.data(200), dee.data(200)]).await;

    class.play("cy", "bob").await;
    assert_eq!(class.table(1, &["name", "played"]).await, ["cy 1", "bob 1"]);
    let matches = class.read("/players/ada").await["matches"].take();
    assert_eq!(rows(&matches, &["kind", "rated"]), ["rated false", "challenge false"]);
    assert_eq!(rows(&matches[0]["sides"], &["verdict"]), ["null", "null"]);
}

#[tokio::test]
async fn a_second_program_with_the_same_key_takes_the_place_of_the_first() {
    let class = Class::with(json!({})).await;
    for (field, [name, opponent]) in [("version", ["ada", "bob"]), ("instance", ["cy", "dee"])] {
        let [one, two] = ["one", "two"].map(|it| Box::pin(class.queue(name, json!({field: it}))));
        let (replaced, waiting) = futures_util::future::select(one, two).await.factor_first();
        replaced.error(409, "replaced");
        let (own, theirs) = tokio::join!(waiting, class.queue(opponent, json!({})));
        assert_eq!(own.data(200)["arenaId"], theirs.data(200)["arenaId"]);
    }
}

#[tokio::test]
async fn finished_matches_can_be_listed_by_player_and_by_league() {
    let class = Class::with(json!({})).await;
    let game = class.server.lobby(room(json!({})), &["say \"hi\\", "eve"]).await;
    class.server.host_action(&game, "start").await;
    class.server.send("DELETE", &game.path, HOST, "").await.data(200);
    class.play("ada", "bob").await;
    class.play("ada", "cy").await;
    let count = async |query: &str| {
        class.server.get(&format!("/api/matches?{query}"), ANYONE).await.data(200)["matches"]
            .as_array()
            .unwrap()
            .len()
    };
    for (query, expected) in [
        ("league=Class", 2),
        ("gaii=ada&limit=1", 1),
        ("gaii=bob&league=class", 1),
        ("gaii=say%20%22hi%5C", 1),
        ("gaii=eve&league=class", 0),
        ("gaii=%00", 0),
    ] {
        assert_eq!(count(query).await, expected, "{query}");
    }
    class.server.get("/api/matches?league=other", ANYONE).await.error(404, "not-found");
}

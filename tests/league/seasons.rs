//! A league's settings, its dates, closing a season, and the final.

use tickpit_store::{Embedded, Store, sql};

use super::*;

#[tokio::test]
async fn settings_that_will_not_do_are_refused_with_their_field_and_make_no_league() {
    let Class { server, .. } = &Class::with(json!({})).await;
    for (field, change) in [
        ("name", json!({"name": "my class"})),
        ("name", json!({"name": null})),
        ("template", json!({"template": null})),
        ("template", json!({"template": "dual"})),
        ("template", json!({"template": "first-walk"})),
        ("templates", json!({"templates": ["duel"]})),
        ("members[1]", json!({"members": ["ada", "adam"]})),
        ("anchors[0]", json!({"anchors": ["hunted"]})),
        ("startsAt", json!({"startsAt": "2090-01-11T09:00"})),
        ("startsAt", json!({"startsAt": "11/01/2090"})),
        ("endsAt", json!({"endsAt": "2001-01-01"})),
        ("endsAt", json!({"startsAt": "2090-01-02", "endsAt": "2090-01-01"})),
        ("finalists", json!({"finalists": 65})),
    ] {
        let mut body = json!({"name": "other", "template": "duel"});
        body.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        assert_eq!(
            server.post("/api/leagues", HOST, body).await.error(400, "invalid-request")["field"],
            field
        );
    }
    server
        .post("/api/leagues", HOST, json!({"name": "CLASS", "template": "duel"}))
        .await
        .error(409, "name-taken");
    assert_eq!(rows(&server.get("/api/leagues", ANYONE).await.data(200), &["name"]), ["class"]);
}

#[tokio::test]
async fn only_members_play_and_only_between_the_dates() {
    let class = Class::with(json!({"members": ["Ada", "bob"], "startsAt": "2090-01-01T01:00+01:00", "endsAt": "2090-01-01"})).await;
    let season = class.read("").await["season"].take();
    assert_eq!(
        rows(&json!([season]), &["phase", "startsAtMs", "endsAtMs"]),
        ["upcoming 3786912000000 3786998400000"]
    );
    assert!(class.read("").await.get("members").is_none());
    assert_eq!(class.server.get(LEAGUE, HOST).await.data(200)["members"], json!(["ada", "bob"]));
    class.queue("cy", json!({})).await.error(403, "forbidden");

    let (sides, ()) = tokio::join!(class.pair(["ada", "bob"]), async {
        let path = format!("{LEAGUE}/challenges");
        class.server.post(&path, &class.keys["ada"], json!({"opponent": "idle"})).await.data(200);
        assert_eq!(rows(&class.read("/matches").await["matches"], &["kind"]), ["challenge"]);
        class
            .server
            .send("PATCH", LEAGUE, HOST, json!({"startsAt": "", "finalists": 0}))
            .await
            .data(200);
    });
    class.decide(&sides).await;
    class
        .server
        .send("PATCH", LEAGUE, HOST, json!({"endsAt": in_ms(2000).to_string()}))
        .await
        .data(200);
    class.queue("ada", json!({})).await.error(409, "wrong-phase");
    eventually(async || (class.read("/standings").await["frozen"] == true).then_some(())).await;
    assert_eq!(class.table(1, &["name"]).await, ["ada", "bob"]);
}

#[tokio::test]
async fn closing_freezes_the_table_and_the_best_play_a_delayed_knockout_that_outlasts_a_crash() {
    let mut class = Class::with(json!({"finalDelaySeconds": 1, "bestOf": 1})).await;
    for (winner, loser) in [("ada", "bob"), ("bob", "cy"), ("cy", "dee")] {
        class.play(winner, loser).await;
    }
    let late = class.pair(["dee", "ada"]).await;
    let (close, next) = (format!("{LEAGUE}/close"), format!("{LEAGUE}/seasons"));
    class.server.get(&format!("{LEAGUE}/bracket"), ANYONE).await.error(404, "not-found");
    class.server.post(&next, HOST, "").await.error(409, "wrong-phase");
    assert_eq!(
        class.server.post(&close, HOST, json!({"finalists": 3})).await.data(200)["season"]["phase"],
        "final"
    );
    let frozen = class.read("/standings").await;
    assert_eq!(rows(&frozen["standings"], &["name"]), ["ada", "bob", "cy", "dee"]);
    class.decide(&late).await;

    let semi_final = class.pair(["cy", "bob"]).await;
    class.server.post(&close, HOST, json!({"finalists": 4})).await.error(409, "wrong-phase");
    let arena = format!("/api/arenas/{}", text(&semi_final[0]["arenaId"]));
    let summary = class.server.get(&arena, ANYONE).await.data(200);
    assert_eq!(rows(&json!([summary]), &["spectators", "spectatorDelaySeconds"]), ["public 1.0"]);
    class.server.get(&format!("{arena}/world"), ANYONE).await.error(409, "wrong-phase");
    class.decide(&semi_final).await;
    class.restart();

    // cy's bot stays away from the last game.
    class
        .server
        .send("PATCH", LEAGUE, HOST, json!({"finalWaitSeconds": 0, "noShowSeconds": 1}))
        .await
        .data(200);
    let last = class.queue("ada", json!({})).await.data(200);
    assert_eq!(rows(&json!([last]), &["kind", "opponent"]), ["final cy"]);
    class.server.frame(&seats_in(&last)[0], "").await;
    class.result_of(&last).await;
    assert!(
        text(&class.queue("ada", json!({})).await.error(409, "wrong-phase")["message"])
            .contains("`ada` won")
    );
    let bracket = class.read("/bracket").await;
    let rounds = [0, 1]
        .map(|round| rows(&bracket["rounds"][round], &["players", "points", "winner"]).join("; "));
    assert_eq!(
        rounds,
        [r#"["ada"] [0.0] ada; ["bob","cy"] [0.0,1.0] cy"#, r#"["ada","cy"] [1.0,0.0] ada"#]
    );

    let season = class.server.post(&next, HOST, "").await.data(201)["season"].take();
    assert_eq!(season, json!({"number": 2, "phase": "open", "matches": 0}));
    class.play("dee", "ada").await;
    assert_eq!(class.table(1, &["name", "played"]).await, ["dee 1", "ada 1"]);
    assert_eq!(
        (class.read("/standings?season=1").await, &frozen["frozen"]),
        (frozen.clone(), &json!(true))
    );
}

/// A time that is this many milliseconds away.
fn in_ms(milliseconds: u64) -> jiff::Timestamp {
    jiff::Timestamp::now() + std::time::Duration::from_millis(milliseconds)
}

#[tokio::test]
async fn a_season_that_ends_by_its_date_has_its_final_at_the_time_given_beforehand() {
    let class = Class::with(json!({"endsAt": "2090-01-01", "finalAt": "2090-01-03"})).await;
    class.play("ada", "bob").await;
    let change = async |dates: Value| class.server.send("PATCH", LEAGUE, HOST, dates).await;
    let refusal = change(json!({"endsAt": "2090-01-03"})).await.error(400, "invalid-request");
    assert_eq!(refusal["field"], "finalAt");
    change(json!({"endsAt": in_ms(2000).to_string()})).await.data(200);
    eventually(async || (class.read("/standings").await["frozen"] == true).then_some(())).await;
    assert_eq!(class.read("/bracket").await["startsAtMs"], 3_787_084_800_000_u64);
}

#[tokio::test]
async fn a_final_that_is_moved_waits_for_its_bots_anew_and_so_does_each_game_after_one_played() {
    let class = Class::with(json!({"finalWaitSeconds": 3, "finalDelaySeconds": 3})).await;
    class.play("ada", "bob").await;
    let (close, moved_to) = (format!("{LEAGUE}/close"), in_ms(3500));
    class.server.post(&close, HOST, "").await.data(200);
    // The server has missed the two by the time that this match is over.
    class.play_challenge("cy").await;
    eventually(async || class.read("/matches").await["matches"][0].get("endedAtMs").cloned()).await;
    class.server.post(&close, HOST, json!({"finalAt": moved_to.to_string()})).await.data(200);

    let games = async |count: usize| {
        let found = async || class.read("/bracket").await["rounds"][0][0]["games"].take();
        eventually(async || Some(found().await).filter(|it| it.get(count - 1).is_some())).await
    };
    let time = |game: &Value, field: &str| game[field].as_i64().unwrap();
    assert!(time(&games(1).await[0], "startedAtMs") >= moved_to.as_millisecond() + 3000);
    class.decide(&class.pair(["ada", "bob"]).await).await;
    let games = games(2).await;
    assert!(time(&games[1], "startedAtMs") >= time(&games[0], "endedAtMs") + 6000, "{games}");
}

#[tokio::test]
async fn a_final_is_never_played_by_a_plan_that_the_host_has_replaced() {
    let class = Class::with(json!({})).await;
    // Its map takes a while to make, and the plan changes meanwhile.
    let vast = json!({"maxPlayers": 2, "map": {"generate": {"width": 300}}}).to_string();
    fs::write(class.server.data().with_file_name("arenas").join("vast.json"), vast).unwrap();
    for number in 0..2 {
        let (server, league) = (&class.server, format!("/api/leagues/cup{number}"));
        let settings = json!({
            "name": format!("cup{number}"), "template": "pit", "anchors": ["idle"], "finalWaitSeconds": 0,
        });
        server.post("/api/leagues", HOST, settings).await.data(201);
        let (queue, close) = (format!("{league}/queue"), format!("{league}/close"));
        for name in ["ada", "bob"] {
            let own = server.post(&queue, &class.keys[name], "").await.data(200);
            server.act(&seats_in(&own)[0], withdraw()).await.data(202);
            class.result_of(&own).await;
        }
        server.send("PATCH", &league, HOST, json!({"template": "vast"})).await.data(200);
        server.post(&close, HOST, "").await.data(200);
        class.play_challenge("cy").await;
        let is_moved =
            server.post(&close, HOST, json!({"finalAt": "2090-01-01"})).await.status == 200;
        // An opening that was under way has ended by the time that a later one has.
        class.play("cy", "dee").await;
        let bracket = server.get(&format!("{league}/bracket"), ANYONE).await.data(200);
        assert_eq!(bracket["rounds"][0][0]["games"] == json!([]), is_moved, "{bracket}");
    }
}

#[tokio::test]
async fn a_key_that_is_revoked_between_two_games_is_not_given_the_second() {
    let class = Class::with(json!({"finalDelaySeconds": 2, "finalWaitSeconds": 0})).await;
    class.play("ada", "bob").await;
    class.server.post(&format!("{LEAGUE}/close"), HOST, "").await.data(200);
    class.decide(&class.pair(["ada", "bob"]).await).await;
    let (ada, _) = tokio::join!(class.queue("ada", json!({})), async {
        class.play_challenge("cy").await;
        class.server.send("DELETE", "/api/accounts/ada/key", HOST, "").await.data(200)
    });
    ada.error(401, "unauthorized");
}

#[tokio::test]
async fn a_league_with_a_damaged_table_holds_up_no_other() {
    let mut class = Class::with(json!({})).await;
    class.play("ada", "bob").await;
    class.server.post(&format!("{LEAGUE}/close"), HOST, "").await.data(200);
    class.server.kill();
    let store = Embedded::open(&class.server.data()).await.unwrap();
    store.execute(&[sql!("UPDATE season_tables SET standings = $1", vec![0_u8])]).await.unwrap();
    store.close().await.unwrap();
    drop(store);
    class.server = class.server.successor("--arenas arenas");
    assert!(class.server.logged("waits until this works").await.contains("class"));

    let (server, later) = (&class.server, "/api/leagues/later");
    let settings = json!({"name": "later", "template": "pit", "anchors": ["idle"]});
    server.post("/api/leagues", HOST, settings).await.data(201);
    let cy = server.post(&format!("{later}/queue"), &class.keys["cy"], "").await.data(200);
    server.act(&seats_in(&cy)[0], withdraw()).await.data(202);
    let table = async || server.get(&format!("{later}/standings"), ANYONE).await.data(200);
    eventually(async || (table().await["matches"] == 1).then_some(())).await;
}

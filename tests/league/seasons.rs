//! A league's settings, its dates, closing a season, and the final.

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
    let soon = jiff::Timestamp::now() + std::time::Duration::from_secs(2);
    class.server.send("PATCH", LEAGUE, HOST, json!({"endsAt": soon.to_string()})).await.data(200);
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

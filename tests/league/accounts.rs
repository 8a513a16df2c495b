//! Owned names, keys and invites.

use super::*;

#[tokio::test]
async fn a_name_is_taken_in_any_case_and_in_look_alike_letters_and_so_are_the_house_bots() {
    let server = Server::start();
    let create = async |name: &str| server.post("/api/accounts", HOST, json!({"name": name})).await;
    for name in
        ["Ada", "Ian", "Zoë", "BOB", "Вера", "李明", "O’Neil, Sam", "ada2", "Zoe", "hunters"]
    {
        assert_eq!(create(name).await.data(201)["name"], name);
    }
    let alike = [
        "ada",
        "ADA",
        "Аda",
        "ɑda",
        "ａｄａ",
        "a\u{200b}da",
        " ada ",
        "a d a",
        "lan",
        "1an",
        "Zoe\u{308}",
    ];
    let others = [
        "вов",
        "B0B",
        "ВЕРА",
        "O'Neil, Sam",
        "hunter",
        "HUNTER",
        "huntеr",
        "veteran-2",
        "bot:idle",
    ];
    for name in alike.into_iter().chain(others) {
        assert_eq!(create(name).await.error(409, "name-taken")["field"], "name", "{name}");
    }
    for name in ["", " ", "=cmd", "..", "eve #1", "new\u{7}line", "e\u{202e}ve", &"x".repeat(65)] {
        assert_eq!(create(name).await.error(400, "invalid-request")["field"], "name", "{name}");
    }
}

#[tokio::test]
async fn an_account_takes_the_host_an_invite_or_open_registration() {
    let server = Server::start();
    let create = async |token: &str, body: Value| server.post("/api/accounts", token, body).await;
    let invite = async |body| {
        text(&server.post("/api/invites", HOST, body).await.data(201)["invite"]).to_owned()
    };
    let (code, key) = (invite(json!({"uses": 2})).await, account(&server, "ada").await);
    create(ANYONE, json!({"name": "bob"})).await.error(401, "unauthorized");
    create(&key, json!({"name": "bob"})).await.error(403, "forbidden");
    create(&code, json!({"name": "ADA"})).await.error(409, "name-taken");
    create(&code, json!({"name": "bob"})).await.data(201);
    let last_use = ["cy", "dee"].map(|name| create(ANYONE, json!({"name": name, "invite": code})));
    let mut statuses =
        Vec::from_iter(futures_util::future::join_all(last_use).await.iter().map(|it| it.status));
    statuses.sort_unstable();
    assert_eq!(statuses, [201, 401]);

    let code = invite(json!({})).await;
    server.send("DELETE", &format!("/api/invites/{code}"), HOST, "").await.data(200);
    create(&code, json!({"name": "eve"})).await.error(401, "unauthorized");
    let open = Server::with_flags("--open-registration");
    open.post("/api/accounts", ANYONE, json!({"name": "eve"})).await.data(201);
}

#[tokio::test]
async fn a_key_can_be_replaced_and_revoked_and_the_data_folder_has_no_key_and_no_seats_token() {
    let class = Class::with(json!({})).await;
    let (server, old) = (&class.server, &class.keys["ada"]);
    let token = seats_in(&class.pair(["bob", "cy"]).await[0]).remove(0).token;
    let new =
        text(&server.post("/api/accounts/Ada/key", old, "").await.data(200)["key"]).to_owned();
    server.get("/api/whoami", old).await.error(401, "unauthorized");
    assert_eq!(
        server.get("/api/whoami", &new).await.data(200),
        json!({"role": "account", "name": "ada"})
    );

    let queue = format!("{LEAGUE}/queue");
    let (waiting, revoked) = tokio::join!(server.post(&queue, &new, ""), async {
        // By the time that this is answered, the other request is in the queue.
        let challenge =
            server.post(&format!("{LEAGUE}/challenges"), &new, json!({"opponent": "idle"})).await;
        challenge.data(200);
        server.send("DELETE", "/api/accounts/ada/key", HOST, "").await
    });
    assert_eq!(revoked.data(200)["hasKey"], false);
    waiting.error(401, "unauthorized");
    server.post("/api/accounts", HOST, json!({"name": "ada"})).await.error(409, "name-taken");
    let listed = server.get("/api/accounts", HOST).await.data(200);
    assert_eq!(rows(&listed["accounts"], &["name", "hasKey"])[..2], ["ada false", "bob true"]);

    let files = fs::read_dir(server.data())
        .into_iter()
        .flatten()
        .filter_map(|it| fs::read(it.unwrap().path()).ok());
    let stored =
        String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned() + &server.log();
    assert!([old, &new, &class.keys["bob"], &token].iter().all(|secret| !stored.contains(*secret)));
}

#[tokio::test]
async fn nobody_plays_under_an_owned_name_without_its_key_not_even_the_host() {
    let Class { server, keys } = &Class::with(json!({})).await;
    let join = format!("{}/players", server.lobby(room(json!({})), &[]).await.path);
    for path in ["/api/play", &join] {
        for gaii in ["ada", "ADA", "Аda", "ada #2", "ada\u{200b}"] {
            let body = json!({"gaii": gaii});
            assert_eq!(
                server.post(path, ANYONE, &body).await.error(401, "unauthorized")["field"],
                "gaii"
            );
            server.post(path, HOST, &body).await.error(403, "forbidden");
            server.post(path, &keys["bob"], &body).await.error(403, "forbidden");
        }
        server.post(path, &keys["ada"], json!({"gaii": "ada"})).await.data(201);
        server.post(path, ANYONE, json!({"gaii": "adam"})).await.data(201);
    }

    let impostor = room(json!({"seats": [{"gaii": "Ada", "bot": "idle"}]}));
    server.post("/api/arenas", HOST, impostor).await.error(409, "name-taken");
    let reserved = room(json!({"seats": [{"gaii": "ada"}, {"gaii": "guest"}]}));
    let [ada, guest] = &seats_in(&server.post("/api/arenas", HOST, reserved).await.data(201))[..]
    else {
        panic!()
    };
    assert!(
        ada.token.is_empty()
            && text(&ada.joined["streamUrl"]).ends_with("token=")
            && !guest.token.is_empty()
    );
    let with_key = Seat { token: keys["ada"].clone(), ..ada.clone() };
    server.act(&with_key, wait()).await.data(202);
    assert_eq!(server.stream(&with_key, "").await.frame().await["playerId"], "player-1");

    // A name that is owned only now does not open what a stranger did under it before.
    let latecomer = Seat { token: account(server, "guest").await, ..guest.clone() };
    server.act(&latecomer, wait()).await.error(403, "forbidden");
}

#[tokio::test]
async fn a_key_opens_its_own_private_replays_with_the_drawings_of_all_its_seats() {
    let class = Class::with(json!({"template": "yard"})).await;
    let (server, keys, sides) = (&class.server, &class.keys, class.pair(["ada", "bob"]).await);
    for seat in sides.iter().flat_map(seats_in) {
        let note = format!("a note of {}", text(&seat.joined["gaii"]));
        server
            .act(&seat, json!({"actions": [{"type": "withdraw"}], "debug": {"text": note}}))
            .await
            .data(202);
    }
    let id = &class.result_of(&sides[0]).await["sessionId"];
    let notes = async |token| {
        let mut recording =
            tickpit_journal::Recording::open(std::io::Cursor::new(server.replay(id, token).await))
                .unwrap();
        let all =
            format!("{:?}", Vec::from_iter(std::iter::from_fn(|| recording.next_entry().unwrap())));
        ["ada #1", "ada #2", "bob #1"].map(|gaii| all.contains(&format!("a note of {gaii}")))
    };
    assert_eq!(notes(&keys["ada"]).await, [true, true, false]);
    assert_eq!(notes(&keys["cy"]).await, [false; 3]);

    server.send("PATCH", LEAGUE, HOST, json!({"template": "vault"})).await.data(200);
    let path =
        format!("/api/matches/{}/replay", text(&class.play("ada", "bob").await["sessionId"]));
    server.get(&path, ANYONE).await.error(401, "unauthorized");
    server.get(&path, &keys["cy"]).await.error(403, "forbidden");
    assert_eq!(server.request("GET", &path, &keys["bob"]).send().await.unwrap().status(), 200);
    for (token, count) in [(ANYONE, 1), (&keys["cy"], 1), (&keys["bob"], 2)] {
        let listed = server.get("/api/matches?league=class&gaii=ada", token).await.data(200);
        assert_eq!(listed["matches"].as_array().unwrap().len(), count);
    }
}

//! Scripts on a server, and looks that change while it runs.

use std::{fs, sync::Arc};

use serde_json::{Value, json};

use super::Lab;
use crate::server::*;

fn serve(lab: &Lab) -> Server {
    let folder = Arc::new(tempfile::TempDir::new().unwrap());
    Server::on(folder, &format!("--looks {}", lab.0.path().display()))
}

fn logging(word: &str) -> String {
    format!("export default {{ init() {{ console.log('{word}'); }} }};")
}

#[tokio::test]
async fn watchers_agree_with_each_other_and_with_the_command_and_the_match_is_unchanged() {
    let lab = Lab::new();
    lab.edit("audio.", "units.rig = 'mech'\naudio.")
        .edit("model =", "behavior = 'test.js'\nmodel =");
    lab.write(
        "test.js",
        "export default { update(ctx) {
          ctx.animator.speed = Math.random();
          if (ctx.entity.id === 'player-2') (ctx.state.all ??= []).push(new Uint8Array(60000));
          if (ctx.entity.id === 'dummy') for (let i = 0; i < ctx.frame * 700; i++);
        } };",
    );
    let server = serve(&lab);
    let mut ends = Vec::new();
    for look in ["lab", "default"] {
        let (game, ada, _) =
            server.duel(json!({"seed": 5, "timeLimitSeconds": 2, "look": look})).await;
        let query = format!("arena={}&unit=player-1", game.path.rsplit('/').next().unwrap());
        let mut early = Value::Null;
        for _ in 0..8 {
            let shot = json!({"actions": [{"type": "project", "energyAmount": 5}]});
            server.act(&ada, shot).await.data(202);
            server.step(&game, 5).await;
            early = server.feel(&query, HOST).await;
        }
        ends.push((server.get(&game.path, HOST).await.data(200), early));
    }
    assert_eq!(ends[0].0["stateHash"], ends[1].0["stateHash"]);
    let (arena, early) = &ends[0];
    let stopped = early["behavior_errors"].as_array().unwrap();
    assert!(
        stopped.len() == 2 && stopped.iter().all(|it| it["name"] == "LimitError"),
        "{stopped:?}"
    );
    let id = &arena["state"]["sessionId"];
    fs::write(lab.path("match.replay"), server.replay(id, HOST).await).unwrap();
    assert!(server.feel(&format!("match={}&unit=player-1", text(id)), HOST).await == *early);
    assert!(lab.feel(120) == *early);
}

#[tokio::test]
async fn a_server_reloads_a_changed_look_and_keeps_the_last_good_one() {
    let lab = Lab::new();
    lab.write("test.js", logging("first"));
    let server = serve(&lab);
    let (game, ..) = server.duel(json!({"look": "lab"})).await;
    let mut stream =
        server.connect(&format!("{}/stage?token={HOST}", game.path)).await.ok().unwrap();
    let revision = stream.next().await["stage"]["setup"]["revision"].take();
    let feel = async || server.feel("section=behavior_logs", HOST).await;
    assert_eq!(feel().await["behavior_logs"][0]["text"], "first");

    lab.write("test.js", logging("the second"));
    assert_eq!(feel().await["behavior_logs"][0]["text"], "the second");
    server.step(&game, 1).await;
    let setup = stream.next().await["stage"]["setup"].take();
    assert!(setup["revision"].is_string() && setup["revision"] != revision, "{setup}");

    lab.edit("audio.", "camera.distnce = 1\naudio.");
    let kept = feel().await;
    assert_eq!(kept["behavior_logs"][0]["text"], "the second");
    assert!(text(&kept["look_errors"][0]).starts_with("lab/look.toml:2: camera.distnce"), "{kept}");
    server.logged("camera.distnce").await;
    lab.edit("camera.distnce = 1\n", "");
    assert_eq!(feel().await.get("look_errors"), None);

    lab.write("look.toml", "\n");
    assert!(text(&feel().await["look_errors"][0]).contains("empty; `tickpit look new"));
    fs::remove_dir_all(lab.path("lab")).unwrap();
    assert!(text(&feel().await["look_errors"][0]).contains("is missing"));
}

#[tokio::test]
async fn a_new_look_is_found_and_no_script_is_served() {
    let lab = Lab::new();
    lab.write("test.js", logging("first"));
    let server = serve(&lab);
    server.duel(json!({})).await;
    server.get("/feel?look=later", HOST).await.error(404, "not-found");
    lab.ok("look new later");
    assert_eq!(server.feel("look=later", HOST).await, server.feel("", HOST).await);
    for name in ["lab/..", "./lab", ""] {
        assert_ne!(server.get(&format!("/feel?look={name}"), HOST).await.status, 200, "{name}");
    }
    server.get("/api/looks/lab/test.js", ANYONE).await.error(404, "not-found");
}

//! `tickpit bot --league` and `tickpit league`.

use std::process::{Child, Command, Stdio};

use super::*;

/// It answers each turn with `wait`.
const WAITER: &str = r#"grep --line-buffered '"awaitingYou":true' | while read -r _; do echo '{"actions":[{"type":"wait"}]}'; done"#;

/// It is killed if the test fails first.
struct Running(Option<Child>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill());
    }
}

impl Running {
    async fn outcome(mut self) -> (i32, String, String) {
        eventually(async || self.0.as_mut()?.try_wait().unwrap()).await;
        outcome(self.0.take().unwrap().wait_with_output().unwrap())
    }
}

impl Class {
    fn command(&self, words: &[&str]) -> Command {
        let mut command = tickpit();
        command
            .args(words)
            .env("TICKPIT_URL", &self.server.url)
            .current_dir(self.server.data().parent().unwrap());
        command
    }

    fn bot(&self, name: &str, flags: &[&str]) -> Running {
        let mut command = self.command(&["bot", "--league", "class"]);
        command.args(flags).env("TICKPIT_KEY", &self.keys[name]);
        Running(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    fn as_host(&self, line: &str) -> (i32, String, String) {
        let mut command = self.command(&["league"]);
        outcome(command.args(line.split(' ')).env("TICKPIT_HOST_TOKEN", HOST).output().unwrap())
    }
}

#[tokio::test]
async fn bots_queue_again_ride_through_crashes_play_the_final_at_its_pace_and_stop_with_the_season()
{
    let mut class =
        Class::with(json!({"template": "long", "finalDelaySeconds": 1, "bestOf": 1})).await;
    let bots =
        [class.bot("ada", &["sentry"]), class.bot("bob", &["--exec", WAITER, "--version", "lazy"])];
    for matches in 1..=3 {
        eventually(async || {
            let is_in_play = class.read("/matches?limit=1").await["matches"][0]["rated"] == false;
            (is_in_play && class.read("").await["season"]["matches"].as_u64() >= Some(matches))
                .then_some(())
        })
        .await;
        class.restart();
    }
    class.as_host("update class --template pit");
    assert!(class.as_host("close class").1.contains("its final is played from 20"));
    let [ada, bob] = bots;
    let ((ada_code, ada_out, ada_err), (bob_code, bob_out, _)) =
        (ada.outcome().await, bob.outcome().await);
    assert_eq!((ada_code, bob_code), (0, 0), "{ada_err}");
    assert!(
        ada_out.starts_with("won against bob (rated)\n") && ada_err.contains("season 1 is over"),
        "{ada_out}"
    );
    assert!(bob_out.contains("against ada (final)") && !bob_out.contains("forfeit"), "{bob_out}");
    let table = class.read("/standings").await;
    assert_eq!(
        rows(&table["standings"], &["name", "version", "forfeits"]),
        ["ada sentry 0", "bob lazy 0"]
    );
    let game = &class.read("/bracket").await["rounds"][0][0]["games"][0];
    assert!(
        game["endedAtMs"].as_u64().unwrap() - game["startedAtMs"].as_u64().unwrap() >= 600,
        "{game}"
    );
}

#[tokio::test]
async fn a_program_has_a_copy_in_each_seat_of_its_team_and_a_new_version_whenever_its_file_changes()
{
    let class = Class::with(json!({"template": "yard", "anchors": ["idle"]})).await;
    for comment in ["one", "two"] {
        fs::write(
            class.server.data().with_file_name("bot.sh"),
            format!("# {comment}\necho started >&2\n{WAITER}"),
        )
        .unwrap();
        let (code, out, err) =
            class.bot("ada", &["--exec", "sh bot.sh", "--matches", "1"]).outcome().await;
        assert_eq!(
            (code, &*out, err.matches("started").count()),
            (0, "drew against idle (rated)\n", 2),
            "{err}"
        );
    }
    class.table(2, &[]).await;
    assert_eq!(rows(&class.read("/players/ada").await["versions"], &["played"]), ["1", "1"]);
}

#[tokio::test]
async fn what_a_program_writes_makes_no_new_version_and_its_environment_has_no_key() {
    let class = Class::with(json!({})).await;
    let folder = class.server.data().with_file_name("mine");
    fs::create_dir(&folder).unwrap();
    let play = async |command: &str, comment: &str| {
        let script = format!("# {comment}\necho $$ >> $1\necho $$ $TICKPIT_KEY >&2\n{WAITER}");
        fs::write(folder.join("bot.sh"), script).unwrap();
        let flags = ["--exec", command, "--challenge", "idle", "--matches", "5"];
        let err = class.bot("ada", &flags).outcome().await.2;
        assert!(!err.contains("tpk_"), "{err}");
        err
    };
    let logging = "cd mine && sh bot.sh own.log 2>> errors";
    let [first, edited] = [play(logging, "one").await, play(logging, "two").await];
    assert!(first.lines().count() == 1 && first != edited, "{first}{edited}");
    let saving = play("sh mine/bot.sh weights", "one").await;
    assert!(saving.contains("weights changes with every match"), "{saving}");
}

#[tokio::test]
async fn an_edit_of_a_source_that_the_script_uses_makes_a_new_version() {
    let class = Class::with(json!({})).await;
    let folder = class.server.data().with_file_name("mine");
    fs::create_dir_all(folder.join("brain")).unwrap();
    fs::write(folder.join("bot.sh"), format!("# brain/plan.sh notes.txt\n{WAITER}")).unwrap();
    let mut versions = Vec::new();
    for (edit, file) in
        ["brain/plan.sh", "test.sh", "notes.txt", "brain/plan.sh"].iter().enumerate()
    {
        fs::write(folder.join(file), format!("# {edit}")).unwrap();
        let flags = ["--exec", "sh mine/bot.sh", "--challenge", "idle"];
        versions.push(class.bot("ada", &flags).outcome().await.2);
    }
    let is_first = Vec::from_iter(versions.iter().map(|it| *it == versions[0]));
    assert_eq!(is_first, [true, true, true, false], "{versions:?}");
}

#[tokio::test]
async fn a_proxys_error_page_is_waited_out() {
    let statuses = Arc::new(std::sync::Mutex::new(vec![409, 530, 500, 429]));
    let answer = move || {
        let status = statuses.lock().unwrap().pop().unwrap();
        let end = json!({"ok": false, "error": {"code": "wrong-phase", "message": "it is over"}});
        let body = if status == 409 { end.to_string() } else { "<html>".into() };
        async move { (axum::http::StatusCode::from_u16(status).unwrap(), body) }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let link = format!("http://{}/#/league?name=class", listener.local_addr().unwrap());
    let proxy = axum::Router::new().route(&format!("{LEAGUE}/queue"), axum::routing::post(answer));
    tokio::spawn(async { axum::serve(listener, proxy).await });
    let mut bot = tickpit();
    bot.args(["bot", "idle", "--league", "class", "--key", "tpk_any", "--url", &link]);
    let (code, _, err) = Running(Some(bot.stderr(Stdio::piped()).spawn().unwrap())).outcome().await;
    assert_eq!((code, err.matches("trying until it works").count()), (0, 3), "{err}");
}

#[tokio::test]
async fn a_program_that_crashes_leaves_its_seat_and_one_that_never_worked_or_a_wrong_key_stops_the_bot()
 {
    let mut class = Class::with(json!({})).await;
    let once = format!("head -n 1 | {WAITER}");
    let (code, out, _) = class
        .bot("ada", &["--exec", &once, "--challenge", "idle", "--matches", "2"])
        .outcome()
        .await;
    assert_eq!(
        (code, out.matches("lost against idle (challenge): it forfeited: it left").count()),
        (0, 2),
        "{out}"
    );
    let (code, _, err) = class
        .bot("ada", &["--exec", "./missing", "--challenge", "idle", "--matches", "9"])
        .outcome()
        .await;
    assert!(code != 0 && err.contains("missing"), "{err}");
    class.keys.insert("ada", "tpk_wrong".into());
    let (code, _, err) = class.bot("ada", &["idle"]).outcome().await;
    assert!(code == 2 && err.contains("an account's key") && !err.contains("tpk_"), "{err}");
    class.keys.insert("ada", "“tpk_pasted”".into());
    let (code, _, err) = class.bot("ada", &["idle"]).outcome().await;
    assert!(code == 2 && err.contains("copy it again"), "{err}");
}

#[tokio::test]
async fn a_class_list_becomes_a_sheet_of_keys_that_is_never_overwritten_and_standings_export_as_text()
 {
    let mut class = Class::with(json!({})).await;
    let folder = class.server.data().parent().unwrap().to_owned();
    let list = "Spring term\r\nName;Email\r\nZoë;=zoe@example.com\r\n\r\nAda;\r\n  Li   Wei ;li@example.com\r\nhunter;\r\n";
    fs::write(
        folder.join("class.csv"),
        Vec::from_iter(list.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    let (code, out, err) = class.as_host("keys class.csv --league class");
    assert!(
        code == 2
            && out.contains("1 account that the server has already: `Ada`")
            && out.contains("2 keys")
            && err.contains("class.csv:7: "),
        "{out}{err}"
    );
    let sheet = fs::read_to_string(folder.join("keys.csv")).unwrap();
    let lines = Vec::from_iter(sheet.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(
        (&lines[0][..], &lines[1][..2]),
        (&["\u{feff}Name", "Email", "key", "command"][..], &["Zoë", "'=zoe@example.com"][..])
    );
    assert!(
        lines[2][3].ends_with(&format!("--league class --challenge idle --key {}", lines[2][2]))
    );

    fs::write(folder.join("late.csv"), "name\nEve\nLi Wei\n").unwrap();
    assert!(class.as_host("keys late.csv").2.contains("give --out a new file"));
    assert_eq!(fs::read_to_string(folder.join("keys.csv")).unwrap(), sheet);
    assert!(class.as_host("keys late.csv --out more.csv").1.contains("Wrote 1 key"));
    assert_eq!(class.as_host("update class --members late.csv").0, 0);
    fs::write(folder.join("twice.csv"), "name\nSam\nsam\n").unwrap();
    assert!(
        class
            .as_host("keys twice.csv --out none.csv")
            .2
            .contains("twice.csv:3: `sam` is on line 2 too")
    );

    class.keys.extend([
        ("li", lines[2][2].into()),
        ("eve", class.as_host("new-key eve").1.trim().into()),
    ]);
    let (li, eve) =
        tokio::join!(class.queue("li", json!({"version": "=1+1"})), class.queue("eve", json!({})));
    class.decide(&[li.data(200), eve.data(200)]).await;
    class.as_host("close class --finalists 0");
    assert!(class.as_host("standings class --out table.csv").1.contains("frozen: 2 players"));
    assert_eq!(class.as_host("standings class --out table.csv").0, 0);
    assert!(class.as_host("standings class --out keys.csv").2.contains("other than standings"));
    assert_eq!(fs::read_to_string(folder.join("keys.csv")).unwrap(), sheet);
    assert!(class.as_host("invite class").2.contains("Only members play"));
    class.as_host("update class --no-members");
    assert_eq!(class.as_host("invite class").2, "");
    let table = fs::read_to_string(folder.join("table.csv")).unwrap();
    assert!(
        table.starts_with("rank,name,version,rating,low,high,played,")
            && table.contains("\n1,Li Wei,'=1+1,17"),
        "{table}"
    );
}

//! The store's fence, tried with no server in the way.

use std::{sync::Arc, time::Duration};

use tickpit_store::{ArenaStore, Change, Ownership, Postgres, ReplayState, Store};

use super::database;
use crate::{
    postgres::{Database, sql},
    server::eventually,
    stores::{arena, ended, journal_of},
};

pub async fn member(database: &Database, url: &str, lease_seconds: f64) -> Arc<Postgres> {
    let store = Postgres::open(&database.url, 1).await.unwrap();
    store.join(url, Duration::from_secs_f64(lease_seconds), false).await.unwrap();
    Arc::new(store)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_believes_in_a_lease_that_was_ended_writes_nothing() {
    let database = database();
    let (old, new) = (member(&database, "old", 600.0).await, member(&database, "new", 600.0).await);
    let mut journal = old.open_journal("a-1", 0).await.unwrap();
    journal.append(b"first").unwrap();
    journal.save().await.unwrap();
    old.commit(&[Change::OpenArena(arena("a"))]).await.unwrap();
    assert!(new.claim(9, Vec::new()).await.unwrap().is_empty());

    new.end_earlier_lease("old").await.unwrap();
    assert_eq!(new.claim(9, Vec::new()).await.unwrap().len(), 1);
    assert!(new.claim(9, Vec::new()).await.unwrap().is_empty());
    journal.append(b"second").unwrap();
    assert!(journal.save().await.unwrap_err().to_string().contains("lost its lease"));
    assert!(old.commit(&[Change::CloseArena { arena_id: "a".into() }]).await.is_err());
    assert!(old.open_journal("a-1", 0).await.is_err());
    assert_eq!(old.renew(1).await.unwrap(), None);

    old.join("old", Duration::from_secs(600), false).await.unwrap();
    assert!(journal.save().await.is_err(), "nor under its next epoch");
    old.close().await.unwrap();
    assert_eq!(new.ownership("a").await.unwrap(), Ownership::Owned(new.epoch()));
    assert_eq!(journal_of(new, "a-1").await.unwrap(), b"first");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn only_a_node_that_has_been_in_touch_for_a_whole_lease_ends_a_lapsed_one() {
    let database = database();
    let _silent = member(&database, "silent", 600.0).await;
    sql(&database.url, "UPDATE nodes SET renewed_at = now() - interval '1 hour'");
    let newcomer = member(&database, "newcomer", 600.0).await;
    assert!(newcomer.evict_lapsed().await.unwrap().is_empty());
    let judge = member(&database, "judge", 1.0).await;
    let evicted = eventually(async || {
        judge.renew(0).await.unwrap();
        Some(judge.evict_lapsed().await.unwrap()).filter(|urls| !urls.is_empty())
    });
    assert_eq!(evicted.await, ["silent"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_batch_that_was_committed_unbeknown_to_its_node_is_not_doubled() {
    let database = database();
    let store = member(&database, "a", 600.0).await;
    let mut journal = store.open_journal("s", 0).await.unwrap();
    sql(&database.url, "INSERT INTO journals VALUES ('s', 0, 'one')");
    journal.append(b"onetwo").unwrap();
    journal.save().await.unwrap();
    journal.append(b"three").unwrap();
    journal.save().await.unwrap();
    assert_eq!(journal_of(store, "s").await.unwrap(), b"onetwothree");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_arena_goes_only_to_a_node_that_has_its_rules_while_there_is_one() {
    let database = database();
    let of_rules = async |version| {
        let store = Postgres::open(&database.url, version).await.unwrap();
        store.join(&format!("rules {version}"), Duration::from_secs(600), false).await.unwrap();
        Arc::new(store)
    };
    let old = of_rules(2).await;
    let mut journal = old.open_journal("a-1", 0).await.unwrap();
    old.commit(&[Change::OpenArena(arena("a")), Change::OpenArena(arena("b"))]).await.unwrap();
    journal.append(b"last words").unwrap();
    journal.save().await.unwrap();
    old.close().await.unwrap();

    let (older, heir) = (of_rules(1).await, of_rules(3).await);
    assert!(older.claim(9, Vec::new()).await.unwrap().is_empty());
    assert_eq!(heir.claim(9, vec!["b-1".into()]).await.unwrap().len(), 1);
    assert_eq!(heir.claim(9, Vec::new()).await.unwrap().len(), 1);
    assert!(!older.abandon("b-1").await.unwrap(), "it has an owner");
    let rematch = Change::Rematch { arena_id: "b".into(), session_id: "b-2".into(), generation: 2 };
    heir.commit(&[rematch]).await.unwrap();
    assert_eq!(sql(&database.url, "SELECT rules_version FROM arenas ORDER BY id"), "2\n3");
    assert_eq!(journal_of(heir.clone(), "a-1").await.unwrap(), b"last words");

    heir.commit(&[Change::CloseArena { arena_id: "a".into() }]).await.unwrap();
    assert_eq!(journal_of(heir.clone(), "a-1").await, None);
    sql(&database.url, "UPDATE spent_journals SET spent_at = now() - interval '1 hour'");
    heir.clean_up().await.unwrap();
    assert_eq!(sql(&database.url, "SELECT count(*) FROM journals"), "0");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_journal_is_spent_also_when_its_replay_and_its_rematch_are_committed_together() {
    let database = database();
    let store = member(&database, "a", 600.0).await;
    let ending = Change::EndMatch(Box::new(ended("a", 1, false)));
    store.commit(&[Change::OpenArena(arena("a")), ending]).await.unwrap();
    sql(
        &database.url,
        "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS
             'BEGIN PERFORM pg_sleep(0.2); RETURN NEW; END';
         CREATE CONSTRAINT TRIGGER slow AFTER UPDATE ON arenas INITIALLY DEFERRED
             FOR EACH ROW EXECUTE FUNCTION linger();
         CREATE CONSTRAINT TRIGGER slow AFTER UPDATE ON matches INITIALLY DEFERRED
             FOR EACH ROW EXECUTE FUNCTION linger()",
    );
    let rematch =
        [Change::Rematch { arena_id: "a".into(), session_id: "a-2".into(), generation: 2 }];
    let replay = [Change::SetReplay { session_id: "a-1".into(), replay: ReplayState::Ready }];
    tokio::try_join!(store.commit(&rematch), store.commit(&replay)).unwrap();
    assert_eq!(sql(&database.url, "SELECT session_id FROM spent_journals"), "a-1");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_running_node_of_the_first_release_cannot_take_a_match_of_later_rules() {
    let database = database();
    let store = Postgres::open(&database.url, 3).await.unwrap();
    store.join("later", Duration::from_secs(600), false).await.unwrap();
    let ending = Change::EndMatch(Box::new(ended("a", 1, false)));
    store.commit(&[Change::OpenArena(arena("a")), ending]).await.unwrap();
    store.close().await.unwrap();
    let first = member(&database, "first", 600.0).await.epoch();
    for claim in ["UPDATE arenas SET rules_version = DEFAULT,", "UPDATE matches SET"] {
        let claiming = |rules| {
            sql(
                &database.url,
                &format!(
                    "SET tickpit.rules_version = {rules}; {claim} epoch = {first} RETURNING 1"
                ),
            )
        };
        assert_eq!([2, 3].map(claiming), ["", "1"]);
    }
}

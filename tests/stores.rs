//! What every store must do, tried on each.

use std::{
    io::{Read, Seek, SeekFrom},
    sync::Arc,
};

use serde_json::json;
use tempfile::TempDir;
use tickpit_store::*;

use crate::formats::fixtures_named;

type Shared = Arc<dyn Store>;

macro_rules! on_each_store {
    ($($name:ident),* $(,)?) => {
        mod embedded {
            $(#[tokio::test]
            async fn $name() {
                let folder = super::TempDir::new().unwrap();
                let store = super::Embedded::open(folder.path()).await.unwrap();
                super::$name(super::Arc::new(store)).await;
            })*
        }

        #[cfg(unix)]
        mod cluster {
            $(#[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $name() {
                let database = crate::cluster::database();
                super::$name(crate::cluster::leases::member(&database, "a", 600.0).await).await;
            })*
        }
    };
}

on_each_store!(
    arenas_and_tokens_come_back_in_order_and_a_change_made_twice_is_made_once,
    matches_are_paged_latest_first_and_private_ones_only_to_their_own,
    matches_are_found_by_a_part_of_a_name_taken_as_plain_text,
    a_journal_is_read_as_it_grows_and_can_be_cut_or_set_aside,
    a_replay_is_whole_or_absent_and_goes_with_its_match,
    an_abandoned_match_loses_its_arena_and_keeps_its_journal,
);

pub fn arena(id: &str) -> ArenaRecord {
    ArenaRecord {
        id: id.into(),
        definition: json!({"name": "é\u{0}"}).to_string(),
        is_anonymous: true,
        template: Some("duel".into()),
        session_id: format!("{id}-1").into(),
        generation: 1,
    }
}

pub fn ended(arena_id: &str, number: u64, is_private: bool) -> StoredMatch {
    let told = std::fs::read(fixtures_named("data-")[0].join("told.json")).unwrap();
    let mut result = serde_json::from_slice::<serde_json::Value>(&told).unwrap()["result"].take();
    result["sessionId"] = format!("{arena_id}-{number}").into();
    let result = serde_json::from_value(result).unwrap();
    let (ended_at_ms, replay) = (number << 40, ReplayState::Pending);
    StoredMatch { arena_id: arena_id.into(), is_private, ended_at_ms, replay, result }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap()
}

fn all_of(mut file: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).unwrap();
    bytes
}

pub async fn journal_of(store: Shared, session_id: &'static str) -> Option<Vec<u8>> {
    blocking(move || store.read_journal(session_id).ok().map(all_of)).await
}

async fn arenas_and_tokens_come_back_in_order_and_a_change_made_twice_is_made_once(store: Shared) {
    let holders = [
        Holder::Player { number: u32::MAX, gaii: "ada".into(), team: None },
        Holder::Spectator,
        Holder::Onlooker { number: 1 },
    ];
    let token = |(holder, byte)| StoredToken { hash: [byte; 32], holder };
    let tokens: Vec<_> = holders.into_iter().zip([9, 0, 5]).map(token).collect();
    let mut changes = vec![Change::OpenArena(arena("z")), Change::OpenArena(arena("a"))];
    let add = |token| Change::AddToken { arena_id: "z".into(), token };
    changes.extend(tokens.iter().cloned().map(add));
    changes.push(Change::Rematch { arena_id: "a".into(), session_id: "a-2".into(), generation: 2 });
    changes.push(Change::SetResumes { arena_id: "a".into(), resumes: 2 });
    for _ in 0..2 {
        store.commit(&changes).await.unwrap();
    }
    let rematched = ArenaRecord { session_id: "a-2".into(), generation: 2, ..arena("a") };
    let expected = [
        StoredArena { record: arena("z"), resumes: 0, tokens },
        StoredArena { record: rematched, resumes: 2, tokens: Vec::new() },
    ];
    assert_eq!(store.arenas().await.unwrap(), expected);

    store.commit(&[Change::RemoveToken([9; 32])]).await.unwrap();
    assert_eq!(store.find_token(&[9; 32]).await.unwrap(), None);
    assert_eq!(store.find_token(&[0; 32]).await.unwrap().map(|(arena, _)| arena), Some("z".into()));
    store.commit(&[Change::CloseArena { arena_id: "z".into() }]).await.unwrap();
    assert_eq!(store.find_token(&[0; 32]).await.unwrap(), None);
    assert_eq!(store.arenas().await.unwrap(), expected[1..]);
}

async fn matches_are_paged_latest_first_and_private_ones_only_to_their_own(store: Shared) {
    let all =
        [ended("a", 1, false), ended("b", 2, true), ended("c", 3, true), ended("a", 4, false)];
    let again = StoredMatch { is_private: true, ..all[0].clone() };
    let changes = all.iter().chain([&again]).map(|it| Change::EndMatch(Box::new(it.clone())));
    store.commit(&Vec::from_iter(changes)).await.unwrap();
    assert_eq!(store.find_match("a-1").await.unwrap().as_ref(), Some(&all[0]));
    assert_eq!(store.find_match("a-1\0").await.unwrap(), None);
    for (private, arena_id, expected) in [
        (PrivateAccess::All, None, &[3, 2, 1, 0][..]),
        (PrivateAccess::OfArena("b".into()), None, &[3, 1, 0]),
        (PrivateAccess::None, None, &[3, 0]),
        (PrivateAccess::All, Some("c"), &[2]),
        (PrivateAccess::All, Some("\0"), &[]),
    ] {
        let arena_id = arena_id.map(String::from);
        let (mut wanted, mut found) =
            (MatchQuery { private, arena_id, limit: 2, ..MatchQuery::default() }, vec![]);
        loop {
            let page = store.matches(&wanted).await.unwrap();
            assert!(page.matches.len() <= 2);
            found.extend(page.matches);
            wanted.before = page.next;
            if page.next.is_none() {
                break;
            }
        }
        assert_eq!(found, Vec::from_iter(expected.iter().map(|&index| all[index].clone())));
    }
}

async fn matches_are_found_by_a_part_of_a_name_taken_as_plain_text(store: Shared) {
    let cast =
        [("Big \"Duel\"", "Ada ZOË", false), ("pitch", "100%_a!", false), ("duel", "ada", true)];
    for ((name, gaii, is_private), number) in cast.into_iter().zip(1..) {
        let mut stored = ended(&format!("x{number}"), number, is_private);
        stored.result.name = name.into();
        stored.result.ranking.iter_mut().for_each(|standing| standing.gaii = "q".into());
        stored.result.ranking.last_mut().unwrap().gaii = gaii.into();
        store.commit(&[Change::EndMatch(Box::new(stored))]).await.unwrap();
    }
    for (player, arena, expected) in [
        (Some("ADA"), None, &["x1"][..]),
        (Some("a zoË"), Some("g \"duel"), &["x1"]),
        (Some("a"), Some("PIT"), &["x2"]),
        (Some("%_a!"), None, &["x2"]),
        (Some("a_a"), None, &[]),
        (Some("gaii"), None, &[]),
        (Some("\0"), None, &[]),
        (None, Some("x"), &["x2", "x1"]),
        (None, Some("ada"), &[]),
    ] {
        let [player_search, arena_search] = [player, arena].map(|text| text.map(String::from));
        let wanted = MatchQuery { player_search, arena_search, limit: 9, ..MatchQuery::default() };
        let found = store.matches(&wanted).await.unwrap().matches;
        assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.arena_id)), expected, "{wanted:?}");
    }
}

async fn a_journal_is_read_as_it_grows_and_can_be_cut_or_set_aside(store: Shared) {
    assert_eq!(journal_of(store.clone(), "s").await, None);
    let (mut journal, mut written) = (store.open_journal("s", 0).await.unwrap(), Vec::new());
    // More pieces than one read of a database takes.
    for number in 0..1100_u32 {
        journal.append(&number.to_le_bytes()).unwrap();
        journal.save().await.unwrap();
        written.extend(number.to_le_bytes());
    }
    let opener = store.clone();
    let mut reader = blocking(move || opener.read_journal("s").unwrap()).await;
    let (read, reader) = blocking(move || (all_of(&mut reader), reader)).await;
    assert_eq!(read, written);
    journal.append(b"more").unwrap();
    journal.save().await.unwrap();
    assert_eq!(blocking(move || all_of(reader)).await, b"more");

    let (opener, end) = (store.clone(), [&written[written.len() - 2..], b"more"].concat());
    let seeking = blocking(move || {
        let mut reader = opener.read_journal_to_resume("s").unwrap();
        reader.read_exact(&mut [0; 3]).unwrap();
        assert_eq!(reader.stream_position().unwrap(), 3);
        reader.seek(SeekFrom::End(-6)).unwrap();
        all_of(reader)
    });
    assert_eq!(seeking.await, end);

    let mut journal = store.open_journal("s", 10).await.unwrap();
    journal.append(b"after").unwrap();
    journal.save().await.unwrap();
    assert_eq!(journal_of(store.clone(), "s").await.unwrap(), [&written[..10], b"after"].concat());
    store.set_journal_aside("s", 6).await.unwrap();
    assert_eq!(journal_of(store, "s").await.unwrap(), written[..6]);
}

async fn a_replay_is_whole_or_absent_and_goes_with_its_match(store: Shared) {
    let endings = [1, 2].map(|number| Change::EndMatch(Box::new(ended("a", number, false))));
    store.commit(&endings).await.unwrap();
    assert_eq!(store.next_without_replay(&[]).await.unwrap(), Some("a-1".into()));
    assert_eq!(store.next_without_replay(&["a-1".into()]).await.unwrap(), Some("a-2".into()));
    let backlog = async |skipped: &[String]| {
        let backlog = store.replay_backlog(skipped).await.unwrap();
        (backlog.matches, backlog.oldest_end_ms)
    };
    let end_of = |number| Some(ended("a", number, false).ended_at_ms);
    assert_eq!(backlog(&[]).await, (2, end_of(1)));
    assert_eq!(backlog(&["a-1".into()]).await, (1, end_of(2)));
    assert_eq!(backlog(&["a-1".into(), "a-2".into()]).await, (0, None));
    let replay: Vec<_> = (0..1_500_000_u32).map(|number| (number % 251) as u8).collect();
    let writer = store.clone();
    let writing = blocking(move || {
        let half = &mut |out: &mut dyn std::io::Write| {
            out.write_all(b"half").and(Err(std::io::Error::other("no")))
        };
        assert!(writer.write_replay("a-1", half).is_err() && writer.read_replay("a-1").is_err());
        for _ in 0..2 {
            writer.write_replay("a-1", &mut |out| out.write_all(&replay)).unwrap();
        }
        let (file, length) = writer.read_replay("a-1").unwrap();
        assert!(length == 1_500_000 && all_of(file) == replay);
    });
    writing.await;
    let set = |replay| Change::SetReplay { session_id: "a-1".into(), replay };
    store.commit(&[set(ReplayState::Ready), set(ReplayState::Impossible)]).await.unwrap();
    assert_eq!(store.find_match("a-1").await.unwrap().unwrap().replay, ReplayState::Ready);
    assert_eq!(store.next_without_replay(&[]).await.unwrap(), Some("a-2".into()));

    assert_eq!(store.delete_matches_before(2 << 40).await.unwrap(), 1);
    assert_eq!(store.find_match("a-1").await.unwrap(), None);
    assert!(store.find_match("a-2").await.unwrap().is_some());
    assert!(blocking(move || store.read_replay("a-1").is_err()).await);
}

async fn an_abandoned_match_loses_its_arena_and_keeps_its_journal(store: Shared) {
    let mut journal = store.open_journal("a-1", 0).await.unwrap();
    journal.append(b"unreadable").unwrap();
    journal.save().await.unwrap();
    let ending = Change::EndMatch(Box::new(ended("a", 1, false)));
    store.commit(&[Change::OpenArena(arena("a")), ending]).await.unwrap();
    assert!(store.abandon("a-1").await.unwrap());
    assert_eq!(store.arenas().await.unwrap(), []);
    assert_eq!(store.find_match("a-1").await.unwrap().unwrap().replay, ReplayState::Impossible);
    assert_eq!(journal_of(store, "a-1").await.unwrap(), b"unreadable");
}

//! The orders of arrival that are hard to bring about on a real socket.

use tickpit_protocol::{ActionType, IncomingHit, MailList, Outcome};

use super::*;
use crate::frames::ResultPart;

fn team() -> [Audit; 2] {
    let sent_signals = SentSignals::new(vec![Some("red".into()); 2]);
    let hits = DealtHits::new(["player-1", "player-2"].map(Into::into).into_iter());
    [0, 1].map(|seat| Audit::new(sent_signals.audit_for(seat), hits.audit_for(seat)))
}

fn frame(tick: u64, results: &[(u32, ActionType)]) -> Mail {
    let verdict =
        |&(id, r#type)| ResultPart { command_id: CommandId(id), r#type, outcome: Outcome::Ok };
    let results = [Vec::new(), results.iter().map(verdict).collect()];
    Mail { tick, is_live: true, is_alive: true, results, ..Mail::default() }
}

fn send(audit: &mut Audit, signals: bool) {
    audit.issue(vec![Action::Wait], Instant::now(), signals);
}

fn read(audit: &mut Audit, frames: impl IntoIterator<Item = Mail>) -> Vec<Violation> {
    frames.into_iter().for_each(|mail| audit.read(&mail, Instant::now()));
    let broken = |finding| if let Finding::Broken(kind, _) = finding { Some(kind) } else { None };
    audit.findings().filter_map(broken).collect()
}

fn quiet_frames() -> impl Iterator<Item = Mail> {
    (10..40).map(|step| frame(3 * step, &[]))
}

#[test]
fn a_result_may_overtake_its_ack_but_not_come_with_none() {
    let [mut audit, _] = team();
    send(&mut audit, false);
    assert_eq!(read(&mut audit, [frame(3, &[(7, ActionType::Wait)])]), []);
    audit.acked(1, CommandId(7));
    assert!(audit.is_settled());
    assert_eq!(read(&mut audit, [frame(6, &[(8, ActionType::Wait)])]), [Violation::ResultUnasked]);
}

#[test]
fn a_command_that_is_passed_over_or_half_answered_is_reported() {
    let [mut audit, _] = team();
    send(&mut audit, false);
    send(&mut audit, true);
    audit.acked(2, CommandId(7));
    let found = read(&mut audit, [frame(3, &[(7, ActionType::Wait)])]);
    assert_eq!(found, [Violation::AckMissing, Violation::ResultMissing]);
}

#[test]
fn a_restart_excuses_no_missing_result() {
    let [mut audit, _] = team();
    send(&mut audit, false);
    audit.acked(1, CommandId(7));
    let restart = Mail { notices: vec![NoticeKind::ServerRestarted { tick: 3 }], ..frame(3, &[]) };
    assert_eq!(
        read(&mut audit, [restart].into_iter().chain(quiet_frames())),
        [Violation::ResultMissing]
    );
}

#[test]
fn a_hit_that_its_shooter_saw_must_come_once() {
    let hit = IncomingHit {
        tick: 5,
        damage: 9.0,
        absorbed: 0.0,
        from_bearing_degrees: 0.0,
        attacker_id: None,
    };
    for (frames_with_it, expected) in
        [(0, &[Violation::HitMissing][..]), (1, &[]), (2, &[Violation::HitRepeated])]
    {
        let [mut shooter, mut target] = team();
        let notices = vec![NoticeKind::ShotHit { target_id: "player-2".into() }];
        read(&mut shooter, [frame(3, &[]), Mail { notices, ..frame(6, &[]) }]);
        let told = |step: u64| Mail {
            hits: Vec::from_iter((step < frames_with_it).then(|| hit.clone())),
            ..frame(6 + 3 * step, &[])
        };
        assert_eq!(read(&mut target, (0..3).map(told)), expected);
    }
}

#[test]
fn a_signal_is_owed_to_every_unit_that_was_not_down() {
    let told = |notice| Mail { notices: vec![notice], ..frame(9, &[]) };
    for (mail, expected) in [
        (frame(9, &[]), &[Violation::SignalMissing][..]),
        (Mail { is_alive: false, ..frame(9, &[]) }, &[]),
        (told(NoticeKind::Respawned), &[]),
        (
            told(NoticeKind::MailLost { list: MailList::TeamSignals, count: 3 }),
            &[Violation::SignalMissing],
        ),
    ] {
        let [mut sender, mut mate] = team();
        send(&mut sender, true);
        sender.acked(1, CommandId(7));
        read(&mut sender, [frame(6, &[(7, ActionType::Wait), (7, ActionType::Signal)])]);
        assert_eq!(read(&mut mate, [frame(3, &[])]), [], "it may not have gone out by then");
        assert_eq!(read(&mut mate, [mail]), expected);
    }
}

#[test]
fn a_match_that_is_resumed_may_take_back_no_tick_and_repeat_no_result() {
    let repeat = [(7, ActionType::Wait)];
    for (from, results, expected) in [
        (300, &[][..], &[][..]),
        (297, &[], &[Violation::TickWentBack]),
        (300, &repeat, &[Violation::ResultRepeated]),
    ] {
        let [mut audit, _] = team();
        send(&mut audit, false);
        audit.acked(1, CommandId(7));
        assert_eq!(read(&mut audit, [frame(300, &repeat)]), []);
        let notices = vec![NoticeKind::ServerRestarted { tick: from }];
        assert_eq!(read(&mut audit, [Mail { notices, ..frame(330, results) }]), expected, "{from}");
    }
}

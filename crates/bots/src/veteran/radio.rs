//! What veterans tell their team. A signal is a list of reports, with `;` between them:
//!
//! - `enemy ID X Y VX VY`: an enemy in sight
//! - `flag ID X Y SECONDS`: where a flag was at that time
//! - `empty ID STAND`: a flag is not on that stand
//!
//! A signal's `position` is the first enemy's, which is all that a simpler teammate reads.

use std::{fmt::Write, sync::Arc};

use tickpit_geometry::{DVec2, tile_at};
use tickpit_protocol::{Action, MAX_SIGNAL_CHARACTERS, Place, Signal, seconds};

use super::{Mechanic, contacts::Contacts};
use crate::{orders::Orders, sense::Sense, skills::FlagWatch};

/// What stays true is repeated this often, for teammates that were down.
const REPEAT_SECONDS: f64 = 1.0;

pub(super) fn report(
    sense: &Sense<'_>,
    contacts: &Contacts,
    flags: &FlagWatch,
    orders: &mut Orders,
) {
    if sense.observation.teammates.is_empty() || !sense.may_use(Mechanic::Signals) {
        return;
    }
    let (mirror, mut message, mut position) = (sense.mirror, String::new(), None);
    let mut add = |report: std::fmt::Arguments<'_>| {
        let length = message.len();
        _ = write!(message, "{}{report}", if length > 0 { ";" } else { "" });
        message.truncate(if message.len() > MAX_SIGNAL_CHARACTERS {
            length
        } else {
            MAX_SIGNAL_CHARACTERS
        });
    };
    for enemy in contacts.placed().filter(|it| it.is_in_sight(sense)) {
        let (at, velocity) = (mirror.point(enemy.position), mirror.vector(enemy.velocity));
        add(format_args!(
            "enemy {} {:.2} {:.2} {:.1} {:.1}",
            enemy.id, at.x, at.y, velocity.x, velocity.y
        ));
        position.get_or_insert(Place::rounded(enemy.position));
    }
    let is_due = sense.now_seconds % REPEAT_SECONDS < sense.interval_seconds;
    for flag in sense.params().flags.iter().filter(|_| is_due) {
        match flags.last_seen(flag) {
            Some((at, when)) => {
                let at = mirror.point(at);
                add(format_args!("flag {} {:.1} {:.1} {when:.2}", flag.id, at.x, at.y));
            }
            None => {
                flags.empty_stands(flag).for_each(|id| add(format_args!("empty {} {id}", flag.id)))
            }
        }
    }
    if !message.is_empty() {
        orders.add(Action::Signal { message: message.into(), position });
    }
}

pub(super) fn listen(sense: &Sense<'_>, contacts: &mut Contacts, flags: &mut FlagWatch) {
    for signal in sense.signals {
        let is_ours = sense.observation.teammates.iter().any(|mate| mate.id == signal.from_id);
        if let Some(at) = signal.position.filter(|_| is_ours && &*signal.message == "enemy") {
            contacts.hear(sense, &Arc::default(), at.xy(), DVec2::ZERO, seconds(signal.tick) - 1.0);
        }
        for report in signal.message.split(';') {
            take_in(sense, signal, is_ours, report, contacts, flags);
        }
    }
}

/// Anyone may have written the report, so one that makes no sense is passed over.
fn take_in(
    sense: &Sense<'_>,
    signal: &Signal,
    is_ours: bool,
    report: &str,
    contacts: &mut Contacts,
    flags: &mut FlagWatch,
) -> Option<()> {
    let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.abs() < 1e5);
    let pair = |x, y| Some(DVec2::new(number(x)?, number(y)?));
    let point = |x, y| {
        pair(x, y).filter(|at| sense.map.contains(tile_at(*at))).map(|at| sense.mirror.point(at))
    };
    let flag = |id: &str| sense.params().flags.iter().find(|flag| &*flag.id == id);
    let sent = seconds(signal.tick);
    match report.split(' ').collect::<Vec<_>>()[..] {
        // The enemies of an enemy are the unit's own team.
        ["enemy", id, x, y, vx, vy] if is_ours => {
            let velocity = sense.mirror.vector(pair(vx, vy)?).clamp_length_max(60.0);
            contacts.hear(sense, &id.into(), point(x, y)?, velocity, sent);
        }
        ["flag", id, x, y, when] => {
            flags.hear(sense, flag(id)?, point(x, y)?, number(when)?.min(sent))
        }
        ["empty", id, stand] => flags.hear_empty(flag(id)?, sense.memory.zone(stand)?, sent),
        _ => {}
    }
    Some(())
}

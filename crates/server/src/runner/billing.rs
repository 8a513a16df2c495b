//! Counting what an arena stores against the addresses that caused it.

use std::{collections::BTreeMap, time::Duration};

use tickpit_session::{Allowance, PlayerNumber};

use super::Runner;
use crate::addresses::Client;

const PERIOD: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Billing {
    /// Pays for what no seat does, such as the house bots' commands.
    pub opener: Client,
    pub seats: BTreeMap<PlayerNumber, Client>,
    billed_bytes: u64,
    due: Duration,
}

impl Runner {
    pub(super) fn bill_if_due(&mut self) {
        if self.now() >= self.billing.due {
            self.bill();
        }
    }

    /// Also tells the session what each seat may store from now on.
    pub(super) fn bill(&mut self) {
        self.billing.due = self.now() + PERIOD;
        let (billing, session) = (&mut self.billing, &mut self.record.session);
        let billed = std::mem::replace(&mut billing.billed_bytes, self.record.written_bytes);
        let mut unpaid = billing.billed_bytes - billed;
        let outsiders = session.seats().filter(|seat| seat.bot.is_none()).map(|seat| seat.number);
        for player in Vec::from_iter(outsiders) {
            let client = billing.seats.get(&player).cloned().unwrap_or_default();
            let allowance = match client.allowance() {
                Allowance::Everything if self.context.storage.is_short() => Allowance::NoDrawings,
                allowance => allowance,
            };
            let bytes = session.settle_storage(player, allowance);
            client.count_stored(bytes);
            unpaid = unpaid.saturating_sub(bytes);
        }
        billing.opener.count_stored(unpaid);
    }
}

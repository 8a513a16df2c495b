//! What this server does for leagues.

use std::{io, sync::Arc};

use tickpit_arena::Catalog;
use tickpit_league::{Call, Host, MatchOrder, Opening, SeatToken};
use tickpit_protocol::Error;

use crate::{
    addresses::Client,
    arenas::Registry,
    background,
    cluster::Cluster,
    runner::{Opener, Runner},
    templates::Templates,
};

/// Where one node asks another to open a league's match. It is not part of the API.
pub(crate) const ORDERS_PATH: &str = "/cluster/league-matches";

const NICENESS: i32 = 10;

#[derive(Clone)]
pub(crate) struct LeagueHost {
    pub arenas: Arc<Registry>,
    pub cluster: Option<Arc<Cluster>>,
    pub templates: Arc<Templates>,
}

impl LeagueHost {
    pub async fn open_here(&self, order: MatchOrder) -> Result<(), Error> {
        let arena = order.arena(&self.templates.current())?;
        let seat_players = move |runner: &mut Runner| {
            let Opening { tokens, rows } = order.opening(
                runner.id(),
                runner.session_id(),
                runner.arena(),
                &runner.reserved_seats(),
            );
            for SeatToken { seat, token, account } in tokens {
                runner.issue_seat(seat, token, Some(account));
            }
            runner.store_with_arena(rows);
            Ok(())
        };
        self.arenas.admit(Opener::Host, &Client::default())?.open(arena, seat_players).await
    }
}

impl Host for LeagueHost {
    fn is_leader(&self) -> bool {
        self.cluster.as_ref().is_none_or(|cluster| cluster.is_leader())
    }

    fn templates(&self) -> Arc<Catalog> {
        self.templates.current()
    }

    fn open<'a>(&'a self, order: &'a MatchOrder) -> Call<'a, ()> {
        Box::pin(async move {
            match &self.cluster {
                Some(cluster) if cluster.open_elsewhere(ORDERS_PATH, order.to_bytes()).await? => {
                    Ok(())
                }
                _ => self.open_here(order.clone()).await,
            }
        })
    }

    fn in_background(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        background::spawn("ratings", NICENESS, work)
    }
}

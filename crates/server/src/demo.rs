//! The demo: a public match between house bots that starts again whenever it ends.

use std::sync::Arc;

use tickpit_arena::{Arena, Spectators};
use tickpit_protocol::{BotKind, Clock, Error};

use crate::{app::App, runner::Purpose};

pub const DEMO_ARENA_ID: &str = "demo";

const TEMPLATE: &str = "skirmish";

pub(crate) async fn open_or_warn(app: &Arc<App>) {
    if let Err(error) = open(app).await {
        tracing::warn!(%error, "there is no demo match");
    }
}

async fn open(app: &Arc<App>) -> Result<(), Error> {
    let template = &app.catalog.get(TEMPLATE)?.arena;
    let arena = Arena {
        name: DEMO_ARENA_ID.into(),
        seed: None,
        clock: Clock::Realtime,
        keep: false,
        spectators: Spectators::Public,
        fill_with_bots: template.fill_with_bots.or(Some(BotKind::Hunter)),
        ..Arena::clone(template)
    };
    let place = (DEMO_ARENA_ID.into(), Purpose::Demo, app.berth(&Purpose::Demo));
    app.open_arena(place, |_| Ok(arena), |runner| runner.session.start(runner.now())).await
}

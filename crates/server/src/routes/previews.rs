//! Templates' maps, for a lobby to show. Each is made once, since a large one takes a while.

use std::{collections::BTreeMap, sync::Arc};

use tickpit_arena::Arena;
use tickpit_protocol::{Error, ErrorCode, Point, TemplatePreview};
use tokio::{sync::Mutex, task::spawn_blocking};

/// Not the template's own seed, which would give away the map of its matches.
const SAMPLE_SEED: u64 = 0x5a3b_1e00_0001;

/// With the template that it was made of, since that may be loaded again.
type Made = (Arc<Arena>, Arc<TemplatePreview>);

#[derive(Default)]
pub(crate) struct Previews(Arc<Mutex<BTreeMap<String, Made>>>);

impl Previews {
    pub async fn of(&self, arena: Arc<Arena>) -> Result<Arc<TemplatePreview>, Error> {
        // The work has the lock, so that a client which hangs up cannot have it begun twice.
        let mut made = Arc::clone(&self.0).lock_owned().await;
        let find = move || match made.get(&arena.name) {
            Some((source, preview)) if Arc::ptr_eq(source, &arena) => Arc::clone(preview),
            _ => {
                let preview = Arc::new(preview(&arena));
                made.insert(arena.name.clone(), (arena, Arc::clone(&preview)));
                preview
            }
        };
        spawn_blocking(find).await.map_err(|_| {
            ErrorCode::Internal.because("a fault in the server kept the map from being made")
        })
    }
}

fn preview(arena: &Arena) -> TemplatePreview {
    let layout = arena.plan.layout(SAMPLE_SEED);
    TemplatePreview {
        summary: arena.summary(),
        generated: arena.plan.has_generated_map(),
        map: layout.map.view(),
        spawns: layout.spawns.iter().map(|spawn| Point::rounded(spawn.position())).collect(),
        zones: if arena.hide_objectives { Vec::new() } else { layout.placed_zones() },
    }
}

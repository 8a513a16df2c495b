//! A match as a page of plain text that reloads itself, for a browser or for `curl`.

use std::{fmt::Write, sync::Arc};

use axum::{Extension, extract::State, http::header, response::IntoResponse};
use tickpit_arena::{Picture, unit_mark};
use tickpit_protocol::{ArenaObject, Corpse, Drone, Frame, Position, WorldView, Zone};

use super::{App, spectate};
use crate::{
    auth::Caller,
    http::{Answer, Segments},
};

const SHOT: char = '*';
const DRONE: char = '^';

/// The match as text. With the token in a `watchUrl`, it shows only what that seat sees. A browser
/// gets the viewer.
#[utoipa::path(
    get, path = "/watch/{arenaId}",
    responses((status = OK, body = String, content_type = "text/plain", description = "The map and the units")),
)]
pub async fn page(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    let mut page = match caller.watched_seats(&arena.id).first() {
        Some(&number) => through_fog(&arena.call(move |runner| runner.peek(number)).await?),
        None => from_above(&spectate::snapshot(&arena, caller.clone()).await?),
    };
    if let Some(result) = arena.call(move |runner| Ok(runner.summary(&caller).result)).await? {
        page += &format!("\n{}\n", result.headline());
    }
    let headers = [(header::REFRESH, "1"), (header::CACHE_CONTROL, "no-store")];
    Ok((headers, page).into_response())
}

/// One unit's mark on the map, and its line under it.
struct Figure {
    mark: char,
    at: Option<Position>,
    caption: String,
}

struct Scene<'a> {
    title: String,
    rows: &'a [String],
    zones: &'a [Zone],
    objects: &'a [ArenaObject],
    corpses: &'a [Corpse],
    drones: &'a [Drone],
    shots: Vec<Position>,
    figures: Vec<Figure>,
}

impl Scene<'_> {
    fn draw(self) -> String {
        let mut picture = Picture::new(self.rows);
        let marks = (self.zones.iter().map(|zone| (zone.position, Picture::ZONE)))
            .chain(self.objects.iter().map(|object| (object.position, Picture::OBJECT)))
            .chain(self.corpses.iter().map(|corpse| (corpse.position, Picture::CORPSE)))
            .chain(self.drones.iter().map(|drone| (drone.position, DRONE)))
            .chain(self.shots.iter().map(|&at| (at, SHOT)))
            .chain(self.figures.iter().filter_map(|figure| Some((figure.at?, figure.mark))));
        marks.for_each(|(at, mark)| picture.mark(at.xy(), mark));
        // A character is twice as tall as it is wide.
        let mut page = format!("{}\n\n", self.title);
        for line in picture.to_string().lines() {
            page.extend(line.chars().flat_map(|glyph| [glyph, ' ']));
            page.push('\n');
        }
        page.push('\n');
        for Figure { mark, caption, .. } in &self.figures {
            _ = writeln!(page, "{mark}  {caption}");
        }
        page + "\n* shot   ^ drone   x corpse   o object   z zone   ? not seen yet\n"
    }
}

fn name(gaii: &str, team: Option<&str>) -> String {
    team.map_or_else(|| gaii.to_owned(), |team| format!("{gaii} ({team})"))
}

fn own_figure(mark: char, unit: &tickpit_protocol::SelfView) -> Figure {
    let name = name(&unit.gaii, unit.team.as_deref());
    let caption = match unit.alive {
        true => format!(
            "{name}: energy {:.0}, aiming at {:.0}°",
            unit.energy_reserve, unit.torso_facing_degrees
        ),
        false => format!("{name}: down"),
    };
    Figure { mark, at: unit.alive.then_some(unit.position), caption }
}

fn title(state: &tickpit_protocol::State, params: &tickpit_protocol::ModeParams) -> String {
    format!(
        "{}, {}, {:.1} s of {} s",
        params.mode, state.phase, state.time_seconds, params.time_limit_seconds
    )
}

fn from_above(world: &WorldView) -> String {
    let scene = Scene {
        title: title(&world.state, &world.mode_params),
        rows: world.map.as_ref().map_or(&[], |map| &map.rows),
        zones: &world.zones,
        objects: &world.objects,
        corpses: &world.corpses,
        drones: &world.drones,
        shots: world.projectiles.iter().map(|shot| shot.position).collect(),
        figures: world
            .units
            .iter()
            .enumerate()
            .map(|(index, unit)| own_figure(unit_mark(index), &unit.me))
            .collect(),
    };
    scene.draw()
}

fn through_fog(frame: &Frame) -> String {
    let seen = &frame.observation;
    let others = seen.visible_players.iter().enumerate().map(|(index, other)| Figure {
        mark: unit_mark(index),
        at: Some(other.player.position),
        caption: format!(
            "{}: {:.1} m away",
            name(&other.player.gaii, other.player.team.as_deref()),
            other.distance_meters
        ),
    });
    let scene = Scene {
        title: title(&frame.state, &seen.arena.mode_params),
        rows: seen.map.as_deref().unwrap_or_default(),
        zones: &seen.arena.world_zones,
        objects: &seen.visible_objects,
        corpses: &seen.visible_corpses,
        drones: &seen.visible_drones,
        shots: seen.visible_projectiles.iter().map(|shot| shot.position).collect(),
        figures: [own_figure('@', &seen.me)].into_iter().chain(others).collect(),
    };
    scene.draw()
}

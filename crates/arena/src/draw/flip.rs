//! Flipping a layout, so that a route learnt on one seed is wrong on the next.

use std::sync::Arc;

use rand::RngExt;
use tickpit_geometry::{reduce_degrees, round3};

use super::SeededRng;
use crate::{Effect, Layout, file::Flip};

pub(super) fn draw(ways: &[Flip], layout: &mut Layout, rng: &mut SeededRng) {
    for way in [Flip::LeftRight, Flip::TopBottom] {
        if ways.contains(&way) && rng.random() {
            flip(way, layout);
        }
    }
}

fn flip(way: Flip, layout: &mut Layout) {
    let last = (layout.map.size() - 1).as_dvec2();
    layout.map = layout.map.flipped(way);
    layout.visit_sites(&mut |site| match way {
        Flip::LeftRight => site.x = site.x.map(|x| round3(last.x - x).max(0.0)),
        Flip::TopBottom => site.y = site.y.map(|y| round3(last.y - y).max(0.0)),
    });
    let turn = |facing: &mut Option<f64>| {
        let degrees = facing.unwrap_or(0.0);
        let turned = if way == Flip::LeftRight { 180.0 - degrees } else { -degrees };
        *facing = Some(reduce_degrees(turned));
    };
    layout.spawns.iter_mut().for_each(|spawn| turn(&mut spawn.facing_degrees));
    for effect in Arc::make_mut(&mut layout.stages).iter_mut().flat_map(|it| &mut it.on_start) {
        if let Effect::SpawnBot(bot) = effect
            && bot.site.is_given()
        {
            turn(&mut bot.facing_degrees);
        }
    }
}

//! Headings as unit vectors. An observation has one for each unit in it, and a table is far cheaper
//! than two sines for each.

use std::{array, sync::LazyLock};

use tickpit_geometry::{DVec2, direction, reduce_degrees};

static WHOLE_DEGREES: LazyLock<[DVec2; 361]> =
    LazyLock::new(|| array::from_fn(|degrees| direction(degrees as f64)));

/// The same as [`direction`], to well within what an `f32` can tell.
#[inline]
pub fn way_of(degrees: f64) -> DVec2 {
    let degrees = reduce_degrees(degrees);
    let whole = (degrees + 0.5) as u16;
    let rest = (degrees - f64::from(whole)).to_radians();
    let square = rest * rest;
    let cosine = 1.0 + square * (square * (1.0 / 24.0) - 0.5);
    let sine = rest + rest * square * (square * (1.0 / 120.0) - 1.0 / 6.0);
    WHOLE_DEGREES[usize::from(whole)].rotate(DVec2::new(cosine, sine))
}

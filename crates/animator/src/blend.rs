//! The weights of a blend tree's points. They are never negative, and add up to 1.

use glam::DVec2;

/// By gradient bands, in which each point's weight falls off toward each of the others. On a line,
/// that is a straight mix of the two points either side, and the end point beyond them.
pub(crate) fn weigh(
    points: impl Iterator<Item = DVec2> + Clone,
    at: DVec2,
    weights: &mut Vec<f64>,
) {
    weights.clear();
    weights.extend(points.clone().map(|point| {
        let bands = points
            .clone()
            .filter(|&other| other != point)
            .map(|other| 1.0 - (at - point).dot(other - point) / point.distance_squared(other));
        bands.fold(1.0, f64::min).max(0.0)
    }));
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

//! The weights of a blend tree's points. They are never negative, and add up to 1.

use glam::DVec2;

/// Computes the weights by gradient band interpolation: each point's weight falls off toward each
/// other point. For points on a line, the result is a linear mix of the two neighbouring points, or
/// only the end point when `at` is beyond it.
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

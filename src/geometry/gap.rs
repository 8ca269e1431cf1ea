//! The gap between two convex hulls of a few points, which serves every pair of shapes that has a segment in it.

use super::Vec2;

/// The unit direction in which the hull of `own` is furthest clear of that of `theirs`, and the gap along it. If they
/// intersect, the gap is minus the depth.
///
/// Each hull is a point, a segment's axis, or the corners of a rect.
pub(super) fn widest_gap(own: &[Vec2], theirs: &[Vec2]) -> (Vec2, f64) {
    let offsets = || own.iter().flat_map(|&a| theirs.iter().map(move |&b| a - b));
    let across = [own, theirs].into_iter().filter_map(|hull| match *hull {
        [from, to] => Some((to - from).turned()),
        _ => None,
    });
    // The best direction is at right angles to a side, or else joins two corners.
    let sides = [Vec2::new(-1.0, 0.0), Vec2::new(0.0, -1.0)].into_iter().chain(across);
    let directions = sides.flat_map(|side| [side, Vec2::ZERO - side]).chain(offsets());
    let gaps = directions.filter(|direction| direction.length() > 0.0).map(|direction| {
        // Dividing last keeps a point that lies exactly on a slope at a gap of exactly 0.
        let gap = offsets().map(|offset| offset.dot(direction)).fold(f64::INFINITY, f64::min) / direction.length();
        (direction.normalized(), gap)
    });
    gaps.reduce(|widest, next| if next.1 > widest.1 { next } else { widest }).expect("the axes are always tried")
}

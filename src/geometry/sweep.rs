//! Sweeps of one shape against another. Rects reduce to a point against a rect, and circles use the engine's own tests.

use super::contact::{Tolerance, time_to_disc, time_to_line, time_to_rect, time_to_segment};
use super::rect::times_between;
use super::{Circle, Feature, Rect, Segment, Vec2};

/// Where a sweep first makes contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How much of the move is done, from 0 to 1.
    pub fraction: f64,
    /// Where the first shape's centre is then.
    pub position: Vec2,
    /// The unit normal, from the second shape towards the first.
    pub normal: Vec2,
    /// The side or corner that is met, if the second shape is a rect.
    pub feature: Option<Feature>,
}

impl Hit {
    fn new(fraction: f64, start: Vec2, motion: Vec2, normal: Vec2, feature: Option<Feature>) -> Option<Self> {
        // Adding 0 turns -0 into 0.
        let hit = Self { fraction: fraction + 0.0, position: start + motion * fraction, normal, feature };
        (fraction <= 1.0 && hit.position.is_finite() && normal.is_finite()).then_some(hit)
    }
}

/// Sweeps a point along the segment from `start` to `start + motion` against a rect.
///
/// ```
/// use carom::geometry::{Feature, Rect, Vec2, sweep_point_rect};
///
/// let thin_wall = Rect::new(5.0, 0.0, 5.0, 10.0);
/// let hit = sweep_point_rect(Vec2::new(0.0, 2.0), Vec2::new(20.0, 0.0), &thin_wall).unwrap();
/// assert_eq!((hit.fraction, hit.position, hit.feature), (0.25, Vec2::new(5.0, 2.0), Some(Feature::Left)));
/// ```
pub fn sweep_point_rect(start: Vec2, motion: Vec2, rect: &Rect) -> Option<Hit> {
    if !rect.is_sound() || motion == Vec2::ZERO {
        return None;
    }
    // Along an edge a point never gets in.
    let span = |start: f64, rate: f64, low: f64, high: f64| {
        times_between(start, rate, low, high).filter(|_| rate != 0.0 || (low < start && start < high))
    };
    let (enters_x, leaves_x) = span(start.x, motion.x, rect.left, rect.right)?;
    let (enters_y, leaves_y) = span(start.y, motion.y, rect.top, rect.bottom)?;
    let (enters, leaves) = (enters_x.max(enters_y), leaves_x.min(leaves_y));
    if enters < 0.0 {
        return hit_from_inside(start, motion, rect).filter(|_| leaves > 0.0);
    }
    let crosses_a_line = (enters_x == leaves_x && enters_x == enters) || (enters_y == leaves_y && enters_y == enters);
    if enters > leaves || (enters == leaves && !crosses_a_line) {
        return None;
    }
    let feature = match (enters_x == enters, enters_y == enters, motion.x > 0.0, motion.y > 0.0) {
        (true, true, true, true) => Feature::TopLeft,
        (true, true, false, true) => Feature::TopRight,
        (true, true, true, false) => Feature::BottomLeft,
        (true, true, false, false) => Feature::BottomRight,
        (true, false, true, _) => Feature::Left,
        (true, false, false, _) => Feature::Right,
        (false, _, _, true) => Feature::Top,
        (false, _, _, false) => Feature::Bottom,
    };
    // At a corner the normal is the diagonal that faces the motion.
    let normal = Rect::around(Vec2::ZERO, 0.0).normal(feature, -Vec2::new(motion.x.signum(), motion.y.signum()));
    Hit::new(enters, start, motion, normal, Some(feature))
}

/// Sweeps a circle by `motion` against a rect, with true corners.
///
/// ```
/// use carom::geometry::{Circle, Feature, Rect, Vec2, sweep_circle_rect};
///
/// let block = Rect::new(0.0, 0.0, 4.0, 4.0);
/// let hit = sweep_circle_rect(&Circle::new(Vec2::new(-2.8, -0.6), 1.0), Vec2::new(4.0, 0.0), &block).unwrap();
/// assert_eq!(hit.feature, Some(Feature::TopLeft));
/// assert!((hit.fraction - 0.5).abs() < 1e-12 && (hit.normal - Vec2::new(-0.8, -0.6)).length() < 1e-12);
///
/// // This path cuts the corner of the rect grown by the radius, but the circle passes clear.
/// assert_eq!(sweep_circle_rect(&Circle::new(Vec2::new(-2.8, 1.2), 1.0), Vec2::new(4.0, -4.0), &block), None);
/// ```
pub fn sweep_circle_rect(circle: &Circle, motion: Vec2, rect: &Rect) -> Option<Hit> {
    let Circle { center, radius } = *circle;
    let tolerance = Tolerance::for_rounding(motion.sum_abs(), center.sum_abs(), radius);
    if !rect.is_sound() || !(0.0..f64::INFINITY).contains(&radius) {
        return None;
    } else if radius <= tolerance.graze {
        return sweep_point_rect(center, motion, rect);
    } else if rect.contains(center) {
        return hit_from_inside(center, motion, rect);
    }
    let (fraction, feature) = time_to_rect(center, motion, radius, rect, tolerance)?;
    Hit::new(fraction, center, motion, rect.normal(feature, center + motion * fraction), Some(feature))
}

/// Sweeps a circle by `motion` against a segment. With a radius of 0 the circle is a ray.
///
/// ```
/// use carom::geometry::{Circle, Segment, Vec2, sweep_circle_segment};
///
/// let slope = Segment::new(Vec2::ZERO, Vec2::new(8.0, 6.0), 0.0);
/// let hit = sweep_circle_segment(&Circle::new(Vec2::new(4.0, -0.25), 1.0), Vec2::new(0.0, 4.0), &slope).unwrap();
/// assert!((hit.fraction - 0.5).abs() < 1e-12 && (hit.normal - Vec2::new(0.6, -0.8)).length() < 1e-12);
/// ```
pub fn sweep_circle_segment(circle: &Circle, motion: Vec2, segment: &Segment) -> Option<Hit> {
    let Circle { center, radius } = *circle;
    if !segment.is_sound() || !(0.0..f64::INFINITY).contains(&radius) {
        return None;
    }
    let coordinates = center.sum_abs().max(segment.from.sum_abs()).max(segment.to.sum_abs());
    let tolerance = Tolerance::for_rounding(motion.sum_abs(), coordinates, radius + segment.radius);
    let (fraction, part) = time_to_segment(center, motion, radius, segment, tolerance)?;
    Hit::new(fraction, center, motion, segment.normal(part, center + motion * fraction), None)
}

/// Sweeps circle `a` by `motion_a` against circle `b`, which moves by `motion_b` in the same time.
///
/// ```
/// use carom::geometry::{Circle, Vec2, sweep_circle_circle};
///
/// let (a, b) = (Circle::new(Vec2::ZERO, 1.0), Circle::new(Vec2::new(10.0, 0.0), 1.0));
/// let hit = sweep_circle_circle(&a, Vec2::new(8.0, 0.0), &b, Vec2::new(-8.0, 0.0)).unwrap();
/// assert_eq!((hit.fraction, hit.position, hit.normal), (0.5, Vec2::new(4.0, 0.0), Vec2::new(-1.0, 0.0)));
/// ```
pub fn sweep_circle_circle(a: &Circle, motion_a: Vec2, b: &Circle, motion_b: Vec2) -> Option<Hit> {
    let (offset, motion, reach) = (a.center - b.center, motion_a - motion_b, a.radius + b.radius);
    if !(a.radius >= 0.0 && b.radius >= 0.0 && reach.is_finite()) {
        return None;
    }
    let coordinates = a.center.sum_abs().max(b.center.sum_abs());
    let tolerance = Tolerance::for_rounding(motion_a.sum_abs() + motion_b.sum_abs(), coordinates, reach);
    let fraction = time_to_disc(offset, motion, reach, tolerance)?;
    Hit::new(fraction, a.center, motion_a, (offset + motion * fraction).normalized(), None)
}

/// Sweeps rect `a` by `motion_a` against rect `b`, which moves by `motion_b` in the same time.
///
/// The hit is at a corner of `b` only if a corner of `a` meets it exactly.
///
/// ```
/// use carom::geometry::{Feature, Rect, Vec2, sweep_rect_rect};
///
/// let (player, floor) = (Rect::new(0.0, 0.0, 1.0, 2.0), Rect::new(-5.0, 4.0, 5.0, 5.0));
/// let hit = sweep_rect_rect(&player, Vec2::new(1.0, 8.0), &floor, Vec2::ZERO).unwrap();
/// assert_eq!((hit.fraction, hit.feature), (0.25, Some(Feature::Top)));
///
/// // Standing on the floor, it walks on to the next tile without catching on the seam.
/// let (standing, next_tile) = (Rect::new(3.0, 2.0, 4.0, 4.0), Rect::new(5.0, 4.0, 9.0, 5.0));
/// assert_eq!(sweep_rect_rect(&standing, Vec2::new(3.0, 0.0), &next_tile, Vec2::ZERO), None);
/// ```
pub fn sweep_rect_rect(a: &Rect, motion_a: Vec2, b: &Rect, motion_b: Vec2) -> Option<Hit> {
    let hit = sweep_point_rect(Vec2::ZERO, motion_a - motion_b, &a.moves_that_meet(b));
    let hit = hit.filter(|_| a.is_sound() && b.is_sound())?;
    Hit::new(hit.fraction, a.center(), motion_a, hit.normal, hit.feature)
}

/// Sweeps a circle by `motion` against the inside of `walls`.
pub(crate) fn sweep_circle_walls(circle: &Circle, motion: Vec2, walls: &Rect) -> Option<(Feature, Hit)> {
    let tolerance = Tolerance::for_rounding(motion.sum_abs(), circle.center.sum_abs(), circle.radius);
    let meet = |(side, distance): (Feature, f64)| {
        let outwards = walls.normal(side, circle.center);
        let fraction = time_to_line(distance - circle.radius, motion.dot(outwards), tolerance)?;
        Some((side, Hit::new(fraction, circle.center, motion, Vec2::ZERO - outwards, None)?))
    };
    let hits = Feature::SIDES.into_iter().zip(walls.distances_inside(circle.center)).filter_map(meet);
    hits.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
}

/// A point in a rect is closing if it moves away from every side that it is nearest to, or lies on a line.
fn hit_from_inside(start: Vec2, motion: Vec2, rect: &Rect) -> Option<Hit> {
    let depths = rect.distances_inside(start);
    let least = depths.into_iter().fold(f64::INFINITY, f64::min);
    let nearest = || Feature::SIDES.into_iter().filter(|&side| depths[side as usize] == least);
    let is_closing = |&side: &Feature| motion.dot(rect.normal(side, start)) < 0.0;
    let side = nearest().find(is_closing).filter(|_| rect.area() == 0.0 || nearest().all(|side| is_closing(&side)))?;
    Hit::new(0.0, start, motion, rect.normal(side, start), Some(side))
}

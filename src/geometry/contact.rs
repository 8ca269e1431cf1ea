//! When a moving disc first touches something while closing on it.
//!
//! A disc that already touches or overlaps makes contact at time 0 if it is closing, and never if it is not.

use super::rect::times_between;
use super::{Feature, Rect, Segment, Vec2, larger, smaller};

/// How much rounding error a contact test overlooks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    /// Closing speeds up to this are no contact.
    pub closing: f64,
    /// A path that would cut no deeper than this into a round shape is a miss.
    pub graze: f64,
}

impl Tolerance {
    /// Closing speeds below this share of the speeds involved are ignored. An impulse that small could not change a
    /// velocity, so its collision would repeat for ever.
    const CLOSING_PER_SPEED: f64 = 1e-14;
    /// A path that cuts no deeper than this share of its coordinates into a ball or a corner is a miss. Otherwise balls
    /// hop at the seams of flush rects, and wedge in corridors that fit them exactly.
    const GRAZE_PER_COORDINATE: f64 = 1e-14;
    /// A graze leaves an overlap, so far from the origin it is held to this share of the radii...
    const GRAZE_PER_REACH: f64 = 1e-10;
    /// ...until that would no longer cover the rounding of the coordinates.
    const ROUNDING_PER_COORDINATE: f64 = 1e-15;

    /// For a test among speeds and coordinates of about these sizes, between shapes whose radii add up to `reach`.
    #[inline(always)]
    pub fn for_rounding(speeds: f64, coordinates: f64, reach: f64) -> Self {
        let extent = coordinates + reach;
        let harmless = smaller(Self::GRAZE_PER_COORDINATE * extent, Self::GRAZE_PER_REACH * reach);
        Self {
            closing: Self::CLOSING_PER_SPEED * speeds,
            graze: larger(harmless, Self::ROUNDING_PER_COORDINATE * extent),
        }
    }
}

/// The time until a point at `offset` from a centre, moving at `velocity`, comes within `reach` of that centre.
///
/// Negating both vectors gives the same bits, so the order of two balls does not matter.
#[inline(always)]
pub(crate) fn time_to_disc(offset: Vec2, velocity: Vec2, reach: f64, tolerance: Tolerance) -> Option<f64> {
    let approach = -offset.dot(velocity);
    let speed_squared = velocity.dot(velocity);
    let sideways = offset.cross(velocity);
    let core = reach - tolerance.graze;
    if (approach <= tolerance.closing * reach) | (sideways * sideways >= core * core * speed_squared) {
        return None;
    }
    let clearance = larger(offset.dot(offset) - reach * reach, 0.0);
    // This form of the discriminant does not cancel at long range, nor this form of the root at short range.
    let discriminant = reach * reach * speed_squared - sideways * sideways;
    Some(clearance / (discriminant.sqrt() + approach))
}

/// The time until a disc that closes at `speed` has crossed `gap` to a straight surface.
#[inline(always)]
pub(crate) fn time_to_line(gap: f64, speed: f64, tolerance: Tolerance) -> Option<f64> {
    (speed > tolerance.closing).then(|| larger(gap, 0.0) / speed)
}

/// The time until a disc outside `rect` meets it, and the part that it meets. A side wins a tie with a corner.
#[inline]
pub(crate) fn time_to_rect(
    center: Vec2,
    velocity: Vec2,
    radius: f64,
    rect: &Rect,
    tolerance: Tolerance,
) -> Option<(f64, Feature)> {
    // A rect is convex, so a disc that is not closing on its nearest point never will.
    let offset = center - rect.nearest_point(center);
    if offset.dot(velocity) >= 0.0 {
        return None;
    }
    let upright = time_to_upright_side(center, velocity, radius, rect, tolerance)
        .map(|time| (time, if velocity.x > 0.0 { Feature::Left } else { Feature::Right }));
    let level = time_to_upright_side(center.transposed(), velocity.transposed(), radius, &rect.transposed(), tolerance)
        .map(|time| (time, if velocity.y > 0.0 { Feature::Top } else { Feature::Bottom }));
    let side = earlier(upright, level);

    // A disc that lies against a side can only close on that side. Were it a little sunk in, it would otherwise trip
    // over the rect's own corner as it slid off.
    if (offset.x == 0.0 || offset.y == 0.0) && offset.max_abs() <= radius {
        return side.filter(|&(time, _)| time == 0.0);
    }
    Feature::CORNERS.into_iter().fold(side, |first, corner| {
        let time = time_to_disc(center - rect.corner(corner), velocity, radius, tolerance);
        earlier(first, time.map(|time| (time, corner)))
    })
}

/// The time until a disc meets `segment`, and the side or end that it meets. A side wins a tie.
#[inline]
pub(crate) fn time_to_segment(
    center: Vec2,
    velocity: Vec2,
    radius: f64,
    segment: &Segment,
    tolerance: Tolerance,
) -> Option<(f64, Feature)> {
    let reach = radius + segment.radius;
    // Between shapes with no thickness an end is a mere point, which nothing meets.
    let end = |point: Vec2, end: Feature| {
        Some((time_to_disc(center - point, velocity, reach, tolerance).filter(|_| reach > tolerance.graze)?, end))
    };
    let Some((along, length)) = segment.axis() else { return end(segment.from, Segment::FROM_END) };

    // With x across the axis and y along it, the segment is an upright rect with no width.
    let turn = |vector: Vec2| Vec2::new(along.cross(vector), along.dot(vector));
    let (place, motion) = (turn(center - segment.from), turn(velocity));
    let side = time_to_upright_side(place, motion, reach, &Rect::new(0.0, 0.0, 0.0, length), tolerance)
        .map(|time| (time, if motion.x > 0.0 { Feature::Top } else { Feature::Bottom }));
    // As for a rect, a disc that lies against a side can only close on that side.
    if (0.0..=length).contains(&place.y) && place.x.abs() <= reach {
        return side.filter(|&(time, _)| time == 0.0);
    }
    earlier(earlier(side, end(segment.from, Segment::FROM_END)), end(segment.to, Segment::TO_END))
}

#[inline(always)]
fn earlier(a: Option<(f64, Feature)>, b: Option<(f64, Feature)>) -> Option<(f64, Feature)> {
    match (a, b) {
        (Some(a), Some(b)) => Some(if b.0 < a.0 { b } else { a }),
        _ => a.or(b),
    }
}

/// The time until a disc meets whichever of the left and right sides faces its motion.
#[inline(always)]
fn time_to_upright_side(center: Vec2, velocity: Vec2, radius: f64, rect: &Rect, tolerance: Tolerance) -> Option<f64> {
    let distance = if velocity.x > 0.0 { rect.left - center.x } else { center.x - rect.right };
    if distance < 0.0 {
        return None;
    }
    let speed = velocity.x.abs();
    let touches_line = time_to_line(distance - radius, speed, tolerance)?;
    let (comes_abreast, passes) = times_between(center.y, velocity.y, rect.top, rect.bottom)?;
    // Coming abreast after touching the line matters only when the corner was let through as a graze.
    let time = larger(touches_line, comes_abreast);
    (time <= passes && time <= distance / speed).then_some(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOLERANCE: Tolerance = Tolerance { closing: 1e-14, graze: 1e-13 };
    const BLOCK: Rect = Rect::new(0.0, 0.0, 4.0, 4.0);

    #[test]
    fn a_far_target_is_met_to_rounding() {
        let time = time_to_disc(Vec2::new(-1e8, 0.6), Vec2::new(1.0, 0.0), 1.0, TOLERANCE).unwrap();
        assert!((time - (1e8 - 0.8)).abs() < 1e-7, "{time}");
    }

    #[test]
    fn a_disc_sunk_into_a_side_slides_off_the_corner() {
        assert_eq!(time_to_rect(Vec2::new(3.0, -0.9995), Vec2::new(1.0, 0.0), 1.0, &BLOCK, TOLERANCE), None);
    }

    #[test]
    fn a_disc_that_grazes_a_corner_still_meets_the_side_behind_it() {
        let contact = time_to_rect(Vec2::new(-1e-6, -1.0), Vec2::new(1.0, 1e-8), 1.0, &BLOCK, TOLERANCE);
        assert_eq!(contact, Some((1e-6, Feature::Top)));
    }
}

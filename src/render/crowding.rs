//! How closely the balls lie where they are, judged from a sample of them.

use std::f64::consts::PI;

use crate::engine::WorldView;
use crate::geometry::{Circle, Rect};

/// The sample is cut into groups of neighbours with at least this many balls.
const LEAST_GROUP: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Crowding {
    /// The share of the area that balls cover in the densest parts.
    pub top_cover: f64,
    /// The side of the square that a typical ball has to itself.
    pub spacing: f64,
}

impl Crowding {
    pub fn of(sample: &mut [Circle], world_view: &WorldView) -> Self {
        let world = world_view.settings.bounds();
        let balls_per_sample = world_view.balls.len().max(1) as f64 / sample.len().max(1) as f64;
        let of_group = |group: &[Circle], area: f64| {
            let covered: f64 = group.iter().map(|disc| PI * disc.radius.powi(2)).sum();
            let spacing = (area / (balls_per_sample * group.len().max(1) as f64)).sqrt();
            Self { top_cover: (balls_per_sample * covered / area).clamp(f64::MIN_POSITIVE, 1.0), spacing }
        };
        let even = of_group(sample, world.area());
        if sample.len() < LEAST_GROUP {
            return even;
        }
        let mut groups = Vec::new();
        for_each_group(sample, &mut |group, centers| {
            // The outermost of a few random points fall short of the edges.
            let size = centers.size() * ((group.len() + 1) as f64 / (group.len() - 1) as f64);
            let diameter = 2.0 * group[0].radius;
            groups.push(of_group(group, (size.x + diameter) * (size.y + diameter)));
        });
        let count = groups.len();
        // The very densest may only have a giant in its sample.
        let top_cover =
            groups.select_nth_unstable_by(count / 32, |a, b| b.top_cover.total_cmp(&a.top_cover)).1.top_cover;
        let median = groups.select_nth_unstable_by(count / 2, |a, b| a.spacing.total_cmp(&b.spacing)).1.spacing;
        // The thin gas between clusters counts too, but not the void around a lone clump.
        Self { top_cover, spacing: even.spacing.min(2.0 * median) }
    }
}

/// Halves `balls` across their longer side again and again, and visits each group with the box around its centres.
fn for_each_group(balls: &mut [Circle], visit: &mut impl FnMut(&[Circle], Rect)) {
    let centers = Rect::bounding(balls.iter().map(|disc| disc.center));
    if balls.len() < 2 * LEAST_GROUP {
        return visit(balls, centers);
    }
    let is_wide = centers.width() > centers.height();
    let along = |disc: &Circle| if is_wide { disc.center.x } else { disc.center.y };
    let middle = balls.len() / 2;
    balls.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
    let (first, second) = balls.split_at_mut(middle);
    for_each_group(first, visit);
    for_each_group(second, visit);
}

//! The overlap tests and sweeps, against parry2d on random shapes and against their own documents on degenerate ones.

use carom::geometry::{Circle, Feature, Hit, Rect, Segment, Shape, Vec2};
use carom::geometry::{
    sweep_circle_circle, sweep_circle_rect, sweep_circle_segment, sweep_point_rect, sweep_rect_rect,
};
use parry2d_f64::math::{Pose, Vector};
use parry2d_f64::query;
use parry2d_f64::shape::SharedShape;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const BLOCK: Rect = Rect::new(0.0, 0.0, 4.0, 2.0);

fn random_vector(random: &mut Pcg64Mcg, reach: f64) -> Vec2 {
    Vec2::new(random.random_range(-reach..reach), random.random_range(-reach..reach))
}

/// A point, a circle, a rect or a segment for `kind` from 0 to 3.
fn random_shape(random: &mut Pcg64Mcg, kind: usize) -> Shape {
    let center = random_vector(random, 5.0);
    match kind {
        0 => center.into(),
        1 => Circle::new(center, random.random_range(0.1..3.0)).into(),
        2 => Rect::spanning(center, center + random_vector(random, 5.0)).into(),
        _ => Segment::new(center, center + random_vector(random, 5.0), random.random_range(0.05..1.0)).into(),
    }
}

fn in_parry(shape: &Shape, moved: Vec2) -> (Pose, SharedShape) {
    let (center, shape) = match *shape {
        Shape::Point(point) => (point, SharedShape::ball(1e-12)),
        Shape::Circle(circle) => (circle.center, SharedShape::ball(circle.radius)),
        Shape::Rect(rect) => (rect.center(), SharedShape::cuboid(rect.width() / 2.0, rect.height() / 2.0)),
        Shape::Segment(Segment { from, to, radius }) => {
            (from, SharedShape::capsule(Vector::ZERO, Vector::new(to.x - from.x, to.y - from.y), radius))
        }
        _ => unreachable!(),
    };
    (Pose::translation(center.x + moved.x, center.y + moved.y), shape)
}

fn sweep(a: &Shape, motion_a: Vec2, b: &Shape, motion_b: Vec2) -> Option<Hit> {
    match (a, b) {
        (Shape::Point(a), Shape::Rect(b)) => sweep_point_rect(*a, motion_a, b),
        (Shape::Circle(a), Shape::Rect(b)) => sweep_circle_rect(a, motion_a, b),
        (Shape::Circle(a), Shape::Circle(b)) => sweep_circle_circle(a, motion_a, b, motion_b),
        (Shape::Circle(a), Shape::Segment(b)) => sweep_circle_segment(a, motion_a, b),
        (Shape::Rect(a), Shape::Rect(b)) => sweep_rect_rect(a, motion_a, b, motion_b),
        _ => unreachable!(),
    }
}

#[test]
fn overlaps_agree_with_parry() {
    let random = &mut Pcg64Mcg::seed_from_u64(1);
    let mut overlapping = 0;
    for case in 0..45_000 {
        let (a, b) = (random_shape(random, case % 3), random_shape(random, case / 3 % 3));
        let ((pose_a, shape_a), (pose_b, shape_b)) = (in_parry(&a, Vec2::ZERO), in_parry(&b, Vec2::ZERO));
        assert_eq!(
            a.overlaps(&b),
            query::intersection_test(&pose_a, &*shape_a, &pose_b, &*shape_b).unwrap().intersecting,
            "{a:?}, {b:?}"
        );
        overlapping += usize::from(a.overlaps(&b));
    }
    assert!(overlapping > 3000);
}

#[test]
fn penetrations_agree_with_parry_and_separate_the_shapes() {
    let random = &mut Pcg64Mcg::seed_from_u64(3);
    let mut found = [0; 9];
    for case in 0..45_000 {
        let (a, b) = (random_shape(random, case % 3), random_shape(random, case / 3 % 3));
        let (pose_b, shape_b) = in_parry(&b, Vec2::ZERO);
        let contact_after = |moved| {
            let (pose_a, shape_a) = in_parry(&a, moved);
            query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 1.0).unwrap()
        };
        assert_eq!(a.penetration(&b).is_some(), a.overlaps(&b));
        let Some(ours) = a.penetration(&b) else { continue };
        let theirs = contact_after(Vec2::ZERO).unwrap();
        assert!((ours.depth + theirs.dist).abs() < 1e-6, "{a:?}, {b:?}: {ours:?}, {theirs:?}");
        assert!((ours.normal - Vec2::new(theirs.normal2.x, theirs.normal2.y)).length() < 1e-4, "{a:?}, {b:?}");
        assert!((contact_after(ours.normal * (ours.depth + 0.1)).unwrap().dist - 0.1).abs() < 1e-6, "{a:?}, {b:?}");
        found[case % 9] += 1;
    }
    // Two random points never coincide.
    assert!(found[1..].iter().all(|&count| count > 100), "{found:?}");
}

#[test]
fn a_segment_overlaps_and_penetrates_every_shape_as_in_parry() {
    let random = &mut Pcg64Mcg::seed_from_u64(5);
    let mut found = [0; 4];
    for case in 0..40_000 {
        let (segment, other) = (random_shape(random, 3), random_shape(random, case % 4));
        let (a, b) = if case % 8 < 4 { (segment, other) } else { (other, segment) };
        let gap_after = |moved| {
            let ((pose_a, shape_a), (pose_b, shape_b)) = (in_parry(&a, moved), in_parry(&b, Vec2::ZERO));
            query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 99.0).unwrap().unwrap().dist
        };
        // parry iterates towards a contact with a capsule, so its answers are good to about this.
        let (gap, tolerance) = (gap_after(Vec2::ZERO), 1e-3);
        assert!(a.overlaps(&b) == (gap < 0.0) || gap.abs() < tolerance, "{a:?}, {b:?}");
        assert_eq!(a.penetration(&b).is_some(), a.overlaps(&b));
        let Some(ours) = a.penetration(&b) else { continue };
        assert!((ours.depth + gap).abs() < tolerance, "{a:?}, {b:?}: {ours:?}, {gap}");
        assert!((gap_after(ours.normal * (ours.depth + 0.1)) - 0.1).abs() < tolerance, "{a:?}, {b:?}");
        found[case % 4] += 1;
    }
    assert!(found.iter().all(|&count| count > 100), "{found:?}");
}

#[test]
fn segments_with_no_thickness_touch_cross_and_stop_rays() {
    let line = |x1, y1, x2, y2| Segment::new(Vec2::new(x1, y1), Vec2::new(x2, y2), 0.0);
    let slope = line(0.0, 0.0, 6.0, 2.0);
    let overlaps = |other: Shape| Shape::from(slope).overlaps(&other);
    assert!(overlaps(Vec2::new(3.0, 1.0).into()) && overlaps(line(6.0, 2.0, 9.0, 3.0).into()));
    assert!(!overlaps(Vec2::new(9.0, 3.0).into()) && !overlaps(line(9.0, 3.0, 12.0, 4.0).into()));
    assert!(overlaps(Rect::new(5.0, f64::NEG_INFINITY, f64::INFINITY, 1.9).into()));
    assert!(!overlaps(Rect::new(5.0, 0.0, 9.0, 1.0).into()) && !overlaps(line(f64::NAN, 0.0, 1.0, 1.0).into()));
    let ray = |x, y, motion: [f64; 2]| sweep_circle_segment(&Circle::new(Vec2::new(x, y), 0.0), motion.into(), &slope);
    assert!((ray(3.0, 0.0, [0.0, 4.0]).unwrap().fraction - 0.25).abs() < 1e-15);
    assert_eq!((ray(7.0, 0.0, [0.0, 4.0]), ray(-3.0, -1.0, [12.0, 4.0])), (None, None));
}

#[test]
fn degenerate_penetrations_follow_their_documents() {
    let circle = |x, radius| Shape::from(Circle::new(Vec2::new(x, 1.0), radius));
    let found = |a: Shape, b: Shape| a.penetration(&b).map(|found| (found.depth, found.normal));
    let (left, right) = (Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0));
    assert_eq!(found(circle(0.0, 1.0), circle(0.0, 2.0)), Some((3.0, left)));
    assert_eq!(
        found(circle(1e-200, 1.0), circle(0.0, 2.0)).map(|(depth, normal)| (depth, normal.length())),
        Some((3.0, 1.0))
    );
    assert_eq!(found(circle(5.0, 1.0), BLOCK.into()), Some((0.0, right)));
    assert_eq!(found(Vec2::ZERO.into(), Vec2::ZERO.into()), Some((0.0, left)));
    assert_eq!(found(circle(0.0, 1.0), Rect::new(0.0, -9.0, 0.0, 9.0).into()), Some((1.0, left)));
    for bad in
        [circle(f64::NAN, 1.0), circle(1.0, -1.0), circle(1.0, f64::INFINITY), Rect::new(3.0, 0.0, 1.0, 1.0).into()]
    {
        assert_eq!(found(bad, BLOCK.into()), None, "{bad:?}");
    }
}

#[test]
fn sweeps_agree_with_parry() {
    let random = &mut Pcg64Mcg::seed_from_u64(2);
    for (kind_a, kind_b, b_moves) in [(0, 2, false), (1, 2, false), (1, 1, true), (2, 2, true), (1, 3, false)] {
        let mut hits = 0;
        for _ in 0..20_000 {
            let (a, b) = (random_shape(random, kind_a), random_shape(random, kind_b));
            let (motion_a, motion_b) =
                (random_vector(random, 12.0), if b_moves { random_vector(random, 6.0) } else { Vec2::ZERO });
            if a.overlaps(&b) {
                continue;
            }
            let ((pose_a, shape_a), (pose_b, shape_b)) = (in_parry(&a, Vec2::ZERO), in_parry(&b, Vec2::ZERO));
            let [velocity_a, velocity_b] = [motion_a, motion_b].map(|motion| Vector::new(motion.x, motion.y));
            let options = query::ShapeCastOptions::with_max_time_of_impact(1.0);
            let expected =
                query::cast_shapes(&pose_a, velocity_a, &*shape_a, &pose_b, velocity_b, &*shape_b, options).unwrap();
            let found = sweep(&a, motion_a, &b, motion_b);
            let context = format!("{a:?} by {motion_a:?}, {b:?} by {motion_b:?}: {found:?}, {expected:?}");
            assert_eq!(found.is_some(), expected.is_some(), "{context}");
            if let Some((found, expected)) = found.zip(expected) {
                hits += 1;
                // parry iterates towards a contact, so its answers are good to about these.
                assert!((found.fraction - expected.time_of_impact).abs() < 1e-5, "{context}");
                assert!(
                    (found.normal - Vec2::new(expected.normal2.x, expected.normal2.y)).length() < 1e-2,
                    "{context}"
                );
                let center = in_parry(&a, motion_a * found.fraction).0.translation;
                assert!((found.position - Vec2::new(center.x, center.y)).length() < 1e-12, "{context}");
            }
        }
        assert!(hits > 1000, "{hits}");
    }
}

/// The fraction and feature for a point, a circle and a rect that lie with their nearest points at `start`.
fn for_each_shape(start: [f64; 2], outward: [f64; 2], motion: [f64; 2], target: Rect) -> [Option<(f64, Feature)>; 3] {
    let center = Vec2::from(start) + Vec2::from(outward) * 0.5;
    let square = Rect::spanning(center - Vec2::new(0.5, 0.5), center + Vec2::new(0.5, 0.5));
    [Vec2::from(start).into(), Circle::new(center, 0.5).into(), square.into()].map(|shape| {
        sweep(&shape, motion.into(), &target.into(), Vec2::ZERO).map(|hit| (hit.fraction, hit.feature.unwrap()))
    })
}

#[test]
fn each_side_is_named() {
    let sides = [
        ([-1.0, 1.0], [-1.0, 0.0], Feature::Left),
        ([5.0, 1.0], [1.0, 0.0], Feature::Right),
        ([2.0, -1.0], [0.0, -1.0], Feature::Top),
        ([2.0, 3.0], [0.0, 1.0], Feature::Bottom),
    ];
    for (start, outward, side) in sides {
        assert_eq!(for_each_shape(start, outward, outward.map(|part| -4.0 * part), BLOCK), [Some((0.25, side)); 3]);
        assert_eq!(for_each_shape(start, outward, outward.map(|part| -part), BLOCK), [Some((1.0, side)); 3]);
    }
}

#[test]
fn each_corner_is_named() {
    let corners = [
        ([0.0, 0.0], Feature::TopLeft),
        ([4.0, 0.0], Feature::TopRight),
        ([0.0, 2.0], Feature::BottomLeft),
        ([4.0, 2.0], Feature::BottomRight),
    ];
    for (corner, feature) in corners {
        let outward = [(corner[0] - 1.0_f64).signum(), (corner[1] - 1.0_f64).signum()];
        let hits = for_each_shape(
            [corner[0] + outward[0], corner[1] + outward[1]],
            outward,
            outward.map(|part| -4.0 * part),
            BLOCK,
        );
        assert_eq!(hits.map(|hit| hit.unwrap().1), [feature; 3]);
    }
}

#[test]
fn sliding_resting_and_parting_are_no_hits() {
    let above = [0.0, -1.0];
    for (start, motion) in [
        ([-3.0, 0.0], [9.0, 0.0]),
        ([1.0, 0.0], [9.0, 0.0]),
        ([-3.0, -0.1], [9.0, 0.0]),
        ([1.0, 0.0], [0.0, 0.0]),
        ([1.0, 0.0], [1.0, -1.0]),
        ([2.0, 0.25], [0.0, -1.0]),
        ([2.0, 0.75], [0.0, -1.0]),
    ] {
        assert_eq!(for_each_shape(start, above, motion, BLOCK), [None; 3], "from {start:?} by {motion:?}");
    }
}

#[test]
fn starting_in_touch_or_inside_and_going_deeper_is_a_hit_at_once() {
    for depth in [0.0, 0.25, 0.75] {
        assert_eq!(
            for_each_shape([2.0, depth], [0.0, -1.0], [0.1, 1.0], BLOCK),
            [Some((0.0, Feature::Top)); 3],
            "{depth}"
        );
    }
}

#[test]
fn a_rect_with_no_thickness_stops_everything_from_both_sides() {
    let line = Rect::new(0.0, 0.0, 0.0, 4.0);
    assert_eq!(for_each_shape([-1.0, 2.0], [-1.0, 0.0], [1e9, 0.0], line), [Some((1e-9, Feature::Left)); 3]);
    assert_eq!(for_each_shape([1.0, 2.0], [1.0, 0.0], [-2.0, 0.0], line), [Some((0.5, Feature::Right)); 3]);
    assert_eq!(
        for_each_shape([0.0, -1.0], [0.0, -1.0], [0.0, 2.0], line).map(|hit| hit.map(|hit| hit.0)),
        [None, Some(0.5), Some(0.5)]
    );
}

#[test]
fn a_circle_that_only_its_bounding_box_would_bring_to_a_corner_misses() {
    let at_distance = |distance: f64| {
        let nearest = Vec2::new(-1.0, -1.0) * (distance / 2_f64.sqrt());
        sweep_circle_rect(&Circle::new(nearest + Vec2::new(-3.0, 3.0), 1.0), Vec2::new(6.0, -6.0), &BLOCK)
    };
    assert_eq!(at_distance(1.000_001), None);
    assert_eq!(at_distance(0.999_999).unwrap().feature, Some(Feature::TopLeft));
}

#[test]
fn nonsense_gives_no_hit() {
    for bad in [f64::NAN, f64::INFINITY] {
        assert_eq!(for_each_shape([bad, 1.0], [-1.0, 0.0], [4.0, 0.0], BLOCK), [None; 3]);
        assert_eq!(for_each_shape([-1.0, 1.0], [-1.0, 0.0], [bad, 0.0], BLOCK), [None; 3]);
        assert_eq!(for_each_shape([-1.0, 1.0], [-1.0, 0.0], [4.0, 0.0], Rect { right: bad, ..BLOCK }), [None; 3]);
        assert_eq!(
            sweep_circle_circle(
                &Circle::new([bad, 0.0].into(), 1.0),
                [4.0, 0.0].into(),
                &Circle::new(Vec2::ZERO, 1.0),
                Vec2::ZERO
            ),
            None
        );
    }
    assert_eq!(sweep_circle_rect(&Circle::new([-2.0, 1.0].into(), -1.0), [4.0, 0.0].into(), &BLOCK), None);
}

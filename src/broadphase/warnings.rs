//! What in a recording would distort a race, in words for its user.

use super::{Aabb, Frame, Recording};

/// A box is blurred if one step of an `f32` is more than this share of its side.
const MOST_BLUR: f64 = 0.01;
/// A box is an outlier if it lies this many times as far from the middle as all but a hundredth of them.
const OUTLYING: f32 = 20.0;

impl Recording {
    pub(crate) fn warnings(&self) -> Vec<String> {
        let first = |find: fn(&Frame) -> Option<usize>| {
            self.frames().iter().enumerate().find_map(|(place, frame)| {
                let unit = frame.units()[frame.original_of(find(frame)? as u32) as usize];
                Some(format!("id {} in frame {}", self.id_of(unit), self.numbers[place]))
            })
        };
        let blurred = first(|frame| frame.boxes().iter().position(is_blurred)).map(|ball| {
            format!("{ball} is so far from the origin that f32 coordinates widen its box, which can add pairs; move the origin closer")
        });
        let outlier = first(outlier)
            .map(|ball| format!("{ball} lies far from nearly all others, and a dense grid must span the gap"));
        let empty = (self.box_count() == 0).then(|| "it has no balls".into());
        [blurred, outlier, empty].into_iter().flatten().collect()
    }
}

fn is_blurred(aabb: &Aabb) -> bool {
    let furthest = aabb.edges().into_iter().fold(0.0, |furthest, edge| edge.abs().max(furthest));
    let (step, side) = (f64::from(furthest.next_up() - furthest), aabb.longer_side());
    // A point's box is one step wide at most, and has no size to distort.
    side > step && step > MOST_BLUR * side
}

fn outlier(frame: &Frame) -> Option<usize> {
    let centers = Some(&frame.centers).filter(|centers| centers.len() > 100)?;
    let ranked = |mut values: Vec<f32>, rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1;
    let [x, y] = [0, 1].map(|axis| ranked(centers.iter().map(|center| center[axis]).collect(), centers.len() / 2));
    let distances = || centers.iter().map(|center| (center[0] - x).abs().max((center[1] - y).abs()));
    let usual = ranked(distances().collect(), centers.len() * 99 / 100 - 1);
    distances().position(|distance| distance > OUTLYING * usual)
}

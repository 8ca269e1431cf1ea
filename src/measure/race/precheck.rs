//! Finds the settings that would take minutes or exhaust the memory, before they are timed.

use std::time::Duration;

use super::case::{RaceCase, time_frame};
use crate::broadphase::methods::Method;
use crate::broadphase::{Aabb, Frame};

const MOST_CELLS: f64 = (1 << 26) as f64;
const MOST_ENTRIES: f64 = (1 << 25) as f64;
/// Beyond this many cells from the origin, an `f64` no longer tells one from the next.
const MOST_CELLS_AWAY: f64 = 1e15;
/// Even testing all pairs of this many boxes takes no time to speak of.
const FIRST_PROBE_BOXES: usize = 2000;
/// Each probe has this many times the boxes of the one before.
const GROWTH: usize = 4;
/// A shorter time says nothing about how the time grows.
const LEAST_TELLING_SECONDS: f64 = 0.02;

pub(super) struct Precheck {
    frames: Vec<Footprint>,
    statics: Footprint,
    /// Of the hardest frame with its statics and queries, as one heap.
    flattened: Footprint,
    /// How many structures a frame's layers can need.
    groups: f64,
    /// Ever more of the boxes of the hardest frame, and last all of them.
    probes: Vec<Frame>,
}

/// What a frame's need for cells follows from.
struct Footprint {
    bounds: Aabb,
    boxes: f64,
    /// The sums of the boxes' areas, and of their widths and heights.
    area: f64,
    sides: f64,
}

impl Footprint {
    fn of(boxes: &[Aabb]) -> Self {
        let sum = |of: fn([f64; 2]) -> f64| boxes.iter().map(|aabb| of(aabb.size())).sum();
        let (area, sides) = (sum(|[width, height]| width * height), sum(|[width, height]| width + height));
        Self {
            bounds: boxes.iter().copied().reduce(Aabb::union).unwrap_or_default(),
            boxes: boxes.len() as f64,
            area,
            sides,
        }
    }
}

impl Precheck {
    pub fn new(frames: &[Frame], hardest: &Frame) -> Self {
        let is_large = |stride: usize| (hardest.index_count() + hardest.queries().len()) / stride > FIRST_PROBE_BOXES;
        let strides = std::iter::successors(Some(1), |&stride| is_large(stride).then_some(stride * GROWTH));
        let mut probes: Vec<Frame> = strides.map(|stride| hardest.thinned(stride)).collect();
        probes.reverse();
        Self {
            frames: frames.iter().map(|frame| Footprint::of(frame.boxes())).collect(),
            statics: Footprint::of(hardest.statics()),
            flattened: Footprint::of(&[hardest.boxes(), hardest.statics(), hardest.queries()].concat()),
            groups: hardest.group_count() as f64,
            probes,
        }
    }

    /// Fails, with the reason, if a frame needs too much memory.
    pub fn check_room(&self, case: &RaceCase) -> Result<(), String> {
        let (Some(method), Some(size)) = (case.method(), case.cell_size) else { return Ok(()) };
        let other = if method == Method::Gpu { &self.flattened } else { &self.statics };
        let most = |of: &dyn Fn(&Footprint) -> f64| self.frames.iter().chain([other]).map(of).fold(0.0, f64::max);
        let cells = match method {
            Method::Hash => 0.0,
            _ => self.groups * most(&|frame| frame.bounds.size().map(|side| side / size + 2.0).iter().product()),
        };
        let entries_of = |frame: &Footprint| frame.area / size / size + frame.sides / size;
        let entries = match method {
            Method::Levels => 0.0,
            Method::Grid3x3 => entries_of(&self.statics),
            _ => most(&entries_of),
        };
        let furthest =
            most(&|frame| frame.bounds.edges().into_iter().fold(1e-18, |far, edge| f64::from(edge.abs()).max(far)));
        if cells > MOST_CELLS {
            Err(format!("the grid would have {cells:.1e} cells"))
        } else if entries > MOST_ENTRIES {
            Err(format!("the boxes would touch {entries:.1e} cells"))
        } else if furthest / size > MOST_CELLS_AWAY {
            Err("the cells are too small for coordinates so large".into())
        } else {
            crate::memory::ensure_room((8.0 * cells + 100.0 * (entries + most(&|frame| frame.boxes))) as u64, "it")
        }
    }

    /// Fails, with the reason, if a frame would take more than `allowed` seconds. It tries a few boxes first, and more only
    /// while the growth of the time allows. `runs` is how many frames the case would run.
    pub fn check_time(&self, case: &mut RaceCase, allowed: f64, runs: usize) -> Result<(), String> {
        case.with_method(|method| {
            let (mut pairs, mut answers, mut before) = (Vec::new(), Vec::new(), f64::INFINITY);
            for (place, probe) in self.probes.iter().enumerate() {
                let mut time = || {
                    let seconds =
                        time_frame(method, probe, &mut pairs, &mut answers).iter().sum::<Duration>().as_secs_f64();
                    method.stats().map(|_| seconds)
                };
                let projected = |seconds: f64| {
                    let growth = (seconds / before).clamp(1.0, (GROWTH * GROWTH) as f64);
                    seconds * growth.powi((self.probes.len() - 1 - place) as i32)
                };
                let is_too_slow = |seconds| seconds > LEAST_TELLING_SECONDS && projected(seconds) > allowed;
                let mut seconds = time()?;
                // A first try also pays for its memory, and may have met a busy moment.
                if is_too_slow(seconds) && seconds < 1.0 {
                    seconds = seconds.min(time()?);
                }
                if is_too_slow(seconds) {
                    return Err(too_slow(projected(seconds), runs));
                }
                before = seconds;
            }
            Ok(())
        })
    }
}

pub(super) fn too_slow(frame_seconds: f64, runs: usize) -> String {
    let (each, all) = (1000.0 * frame_seconds, frame_seconds * runs as f64);
    format!("it would take about {each:.0} ms a frame, and {all:.0} seconds in all")
}

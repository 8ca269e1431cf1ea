//! Finds the settings that would take minutes or exhaust the memory, before they are timed.

use std::time::Instant;

use super::case::RaceCase;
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
    footprints: Vec<Footprint>,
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

impl Precheck {
    pub fn new(frames: &[Frame], hardest: &Frame) -> Self {
        let footprint = |frame: &Frame| {
            let sum = |of: fn([f64; 2]) -> f64| frame.boxes().iter().map(|aabb| of(aabb.size())).sum();
            let (area, sides) = (sum(|[width, height]| width * height), sum(|[width, height]| width + height));
            Footprint { bounds: frame.bounds(), boxes: frame.boxes().len() as f64, area, sides }
        };
        let is_large = |stride: usize| hardest.boxes().len() / stride > FIRST_PROBE_BOXES;
        let strides = std::iter::successors(Some(1), |&stride| is_large(stride).then_some(stride * GROWTH));
        let mut probes: Vec<Frame> = strides.map(|stride| hardest.thinned(stride)).collect();
        probes.reverse();
        Self { footprints: frames.iter().map(footprint).collect(), probes }
    }

    /// Fails, with the reason, if a frame needs too much memory.
    pub fn check_room(&self, case: &RaceCase) -> Result<(), String> {
        let (Some(method), Some(size)) = (case.method(), case.cell_size) else { return Ok(()) };
        let most = |of: &dyn Fn(&Footprint) -> f64| self.footprints.iter().map(of).fold(0.0, f64::max);
        let cells = match method {
            Method::Hash => 0.0,
            _ => most(&|frame| frame.bounds.size().map(|side| side / size + 2.0).iter().product()),
        };
        let entries = match method {
            Method::Grid3x3 | Method::Levels => 0.0,
            _ => most(&|frame| frame.area / size / size + frame.sides / size),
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
            let (mut pairs, mut before) = (Vec::new(), f64::INFINITY);
            for (place, probe) in self.probes.iter().enumerate() {
                let mut time = || {
                    let start = Instant::now();
                    pairs.clear();
                    method.build(probe);
                    method.search(probe, &mut pairs);
                    let seconds = start.elapsed().as_secs_f64();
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

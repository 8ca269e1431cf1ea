//! A case's timed frames, and their summary.

use super::case::RaceCase;
use super::ranking::{MethodResult, YOURS};
use crate::broadphase::check::CheckFindings;
use crate::broadphase::stats::{CellStats, DeviceTimes, SearchStats};
use crate::measure::StepTimes;

/// A time of 0 would make no ratio.
pub(super) const LEAST_MS: f64 = 1e-6;

/// One timed frame.
pub(super) struct FrameSample {
    pub frame: usize,
    pub build_ms: f64,
    pub search_ms: f64,
    pub query_ms: f64,
    pub missed: u64,
    pub extra: u64,
    pub stats: SearchStats,
}

impl FrameSample {
    pub fn milliseconds(&self) -> f64 {
        self.build_ms + self.search_ms + self.query_ms
    }
}

/// `passes` has the samples of each pass through the race's `frames`, in order. `None` if there is no sample.
pub(super) fn summarize(case: &RaceCase, passes: &[Vec<FrameSample>], frames: usize) -> Option<MethodResult> {
    let samples: Vec<&FrameSample> = passes.iter().flatten().collect();
    let times: Vec<Vec<f64>> =
        passes.iter().map(|samples| samples.iter().map(FrameSample::milliseconds).collect()).collect();
    let fastest_of = |frame| {
        passes
            .iter()
            .filter_map(|pass| pass.get(frame))
            .min_by(|a: &&FrameSample, b| a.milliseconds().total_cmp(&b.milliseconds()))
    };
    let fastest: Vec<&FrameSample> = (0..frames).filter_map(fastest_of).collect();
    let mean = |of: fn(&FrameSample) -> f64| fastest.iter().copied().map(of).sum::<f64>() / fastest.len() as f64;
    // A frame counts once, with the worst of its repeats.
    let mut errors = vec![None; frames];
    for sample in &samples {
        let (missed, extra) = errors[sample.frame].unwrap_or((0, 0));
        errors[sample.frame] = Some((sample.missed.max(missed), sample.extra.max(extra)));
    }
    Some(MethodResult {
        stats: typical_stats(&samples)?,
        method: case.name.clone(),
        cell_size: case.cell_size,
        threads: case.threads(),
        software: case.is_on_software_adapter(),
        frame_ms: StepTimes::of_fastest(&times),
        build_ms: mean(|sample| sample.build_ms),
        search_ms: mean(|sample| sample.search_ms),
        query_ms: mean(|sample| sample.query_ms),
        missed: errors.iter().flatten().map(|&(missed, _)| missed).sum(),
        extra: errors.iter().flatten().map(|&(_, extra)| extra).sum(),
        frames_checked: errors.iter().flatten().count(),
    })
}

impl MethodResult {
    /// Of a user's program, from its `times` for each frame and the check of its pairs.
    pub fn yours(times: &[Vec<f64>], findings: &CheckFindings) -> Self {
        // Its passes are not known, and were not taken in turns with the others.
        let fastest = times.iter().map(|times| times.iter().copied().fold(f64::INFINITY, f64::min).max(LEAST_MS));
        let frame_ms = StepTimes::of(&[fastest.collect()]);
        Self {
            method: YOURS.into(),
            cell_size: None,
            threads: 1,
            software: false,
            build_ms: 0.0,
            search_ms: frame_ms.mean,
            query_ms: 0.0,
            frame_ms,
            missed: findings.missed,
            extra: findings.extra,
            frames_checked: times.len(),
            stats: SearchStats::default(),
        }
    }
}

fn typical_stats(samples: &[&FrameSample]) -> Option<SearchStats> {
    let (first, all) = (samples.first()?.stats, || samples.iter().map(|sample| sample.stats));
    let mean_count = |of: fn(SearchStats) -> Option<u64>| {
        (all().filter_map(of).sum::<u64>() as f64 / samples.len() as f64).round() as u64
    };
    let mean_time = |of: fn(DeviceTimes) -> f64| {
        all().filter_map(|stats| stats.device_ms).map(of).sum::<f64>() / samples.len() as f64
    };
    Some(SearchStats {
        box_tests: first.box_tests.map(|_| mean_count(|stats| stats.box_tests)),
        memory_bytes: all().filter_map(|stats| stats.memory_bytes).max(),
        cells: all().filter_map(|stats| Some(stats.cells?.fullest)).max().map(|fullest| CellStats {
            count: mean_count(|stats| Some(stats.cells?.count)),
            occupied: mean_count(|stats| Some(stats.cells?.occupied)),
            entries: mean_count(|stats| Some(stats.cells?.entries)),
            fullest,
        }),
        device_ms: first.device_ms.map(|_| DeviceTimes {
            upload: mean_time(|times| times.upload),
            kernels: mean_time(|times| times.kernels),
            download: mean_time(|times| times.download),
        }),
    })
}

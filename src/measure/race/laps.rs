//! An entrant's timed frames, and their summary.

use super::entrant::Entrant;
use super::ranking::Standing;
use crate::broadphase::{CellWork, DeviceTimes, Work};
use crate::measure::StepTimes;

/// One timed frame.
pub(super) struct Lap {
    pub frame: usize,
    pub build_ms: f64,
    pub search_ms: f64,
    pub missed: u64,
    pub extra: u64,
    pub work: Work,
}

impl Lap {
    pub fn milliseconds(&self) -> f64 {
        self.build_ms + self.search_ms
    }
}

/// `turns` has the laps of each round, and `frames` is how many the race has. `None` if there is no lap.
pub(super) fn standing(entrant: &Entrant, turns: &[Vec<Lap>], frames: usize) -> Option<Standing> {
    let laps: Vec<&Lap> = turns.iter().flatten().collect();
    let times: Vec<Vec<f64>> = turns.iter().map(|laps| laps.iter().map(Lap::milliseconds).collect()).collect();
    let mean = |of: fn(&Lap) -> f64| laps.iter().copied().map(of).sum::<f64>() / laps.len() as f64;
    // A frame counts once, with the worst of its repeats.
    let mut faults = vec![None; frames];
    for lap in &laps {
        let (missed, extra) = faults[lap.frame].unwrap_or((0, 0));
        faults[lap.frame] = Some((lap.missed.max(missed), lap.extra.max(extra)));
    }
    Some(Standing {
        work: typical_work(&laps)?,
        method: entrant.name.clone(),
        cell_size: entrant.cell_size,
        threads: entrant.threads(),
        software: entrant.is_on_software_adapter(),
        frame_ms: StepTimes::of(&times),
        build_ms: mean(|lap| lap.build_ms),
        search_ms: mean(|lap| lap.search_ms),
        missed: faults.iter().flatten().map(|&(missed, _)| missed).sum(),
        extra: faults.iter().flatten().map(|&(_, extra)| extra).sum(),
        frames_checked: faults.iter().flatten().count(),
    })
}

fn typical_work(laps: &[&Lap]) -> Option<Work> {
    let (first, all) = (laps.first()?.work, || laps.iter().map(|lap| lap.work));
    let mean_count =
        |of: fn(Work) -> Option<u64>| (all().filter_map(of).sum::<u64>() as f64 / laps.len() as f64).round() as u64;
    let mean_time =
        |of: fn(DeviceTimes) -> f64| all().filter_map(|work| work.device_ms).map(of).sum::<f64>() / laps.len() as f64;
    Some(Work {
        box_tests: first.box_tests.map(|_| mean_count(|work| work.box_tests)),
        memory_bytes: all().filter_map(|work| work.memory_bytes).max(),
        cells: all().filter_map(|work| Some(work.cells?.fullest)).max().map(|fullest| CellWork {
            count: mean_count(|work| Some(work.cells?.count)),
            occupied: mean_count(|work| Some(work.cells?.occupied)),
            entries: mean_count(|work| Some(work.cells?.entries)),
            fullest,
        }),
        device_ms: first.device_ms.map(|_| DeviceTimes {
            upload: mean_time(|times| times.upload),
            kernels: mean_time(|times| times.kernels),
            download: mean_time(|times| times.download),
        }),
    })
}

//! Turns the repeats of a trial into its figures and warnings.

use std::collections::{BTreeMap, HashMap};

use super::trial::{TimedRepeat, milliseconds};
use super::{
    AdapterRecord, Counts, FrameCost, Harness, Measurement, Occupancy, RenderRecord, StepTimes, Trial, Workload,
};
use crate::choice::Choice;
use crate::engine::{Engine, Options, Phase, Profile, StoredBall, World};

/// A repeat shorter than this is at the mercy of one interruption.
const SHORT_REPEAT_MS: f64 = 20.0;
/// Repeats disagree if the confidence interval reaches further than this share of the mean.
const WIDE_MARGIN: f64 = 0.1;

pub(super) const ALL_ASLEEP: &str =
    "every ball was asleep before the timing began: lower --warmup to time the settling";

pub(super) const FULL: &str = "the world reached its limit of balls, so its emitters rested: raise `max_balls`";

impl Trial<'_> {
    /// `None` until a repeat is done.
    pub fn summary(&self, harness: &Harness) -> Option<Measurement> {
        let (ending, first) = (self.ending.as_ref()?, self.repeats.first()?);
        let Workload { name, state, start_energy, start_balls, warmup, steps, .. } = self.workload;
        let (balls, dt) = ((first.ball_steps as f64 / *steps as f64).round() as usize, state.settings().dt);
        let samples: Vec<Vec<f64>> = self.repeats.iter().map(|repeat| repeat.step_ms.clone()).collect();
        let step_ms = StepTimes::of(&samples);
        let steps_per_second = 1000.0 / step_ms.mean;
        let mut profile = Profile::default();
        self.repeats.iter().for_each(|repeat| profile += &repeat.profile);
        let all_steps = *steps as f64 * self.repeats.len() as f64;
        let is_all_asleep = balls > 0 && (0..state.balls().len()).all(|id| state.is_asleep(id)) && !state.is_restless();
        let oddities = [(is_all_asleep, ALL_ASLEEP), (ending.is_full, FULL)];
        let oddities = oddities.into_iter().filter(|&(holds, _)| holds).map(|(_, warning)| warning.into());
        Some(Measurement {
            scene: name.clone(),
            balls,
            start_balls: *start_balls,
            rects: state.rects().len(),
            segments: state.segments().len(),
            dt,
            substeps: state.substeps(),
            mean_diameter: state.balls().iter().map(|ball| 2.0 * ball.radius).fold(0.0, |a, b| a + b)
                / state.balls().len().max(1) as f64,
            engine: self.options.engine.name().into(),
            threads: ending.threads,
            simd: Options { simd: self.options.simd && self.options.engine == Engine::Exact, ..self.options }
                .simd_name(),
            cell_size: ending.cell_size,
            cell_size_is_automatic: self.options.cell_size.is_none(),
            warmup: *warmup,
            steps: *steps,
            repeats: self.repeats.len(),
            checksum: ending.checksum.to_string(),
            collisions: first.counts.into(),
            squeezed: first.counts.squeezed,
            pinned: first.counts.pinned,
            flow: first.counts.into(),
            collisions_per_second: first.counts.total() as f64 / *steps as f64 * steps_per_second,
            ball_steps_per_second: balls as f64 * steps_per_second,
            real_time_multiple: dt * steps_per_second,
            candidates_per_step: first.profile.candidates as f64 / *steps as f64,
            phases_ms: phases_ms(&profile, all_steps * ending.threads as f64, step_ms.mean).collect(),
            counts: counts(&profile, all_steps),
            occupancy: ending.occupancy.clone(),
            energy_drift: Some(ending.audit.energy / start_energy - 1.0).filter(|drift| drift.is_finite()),
            max_overlap: ending.audit.max_overlap,
            escaped: ending.audit.escaped,
            tunnelled: ending.tunnelled,
            peak_memory_bytes: self.memory.bytes(),
            render: harness.frames.as_ref().map(|timer| render_record(timer.target(), &self.repeats)),
            against: None,
            own_p99_ms: None,
            warnings: oddities.chain(warnings(&step_ms, *steps)).collect(),
            step_ms,
            samples,
        })
    }
}

/// Thread time over the thread count, with `idle` making up the mean step.
fn phases_ms(profile: &Profile, thread_steps: f64, mean_ms: f64) -> impl Iterator<Item = (String, f64)> {
    let idle = (mean_ms - milliseconds(profile.thread_time()) / thread_steps).max(0.0);
    let busy =
        Phase::ALL.map(|phase| (phase.name().into(), milliseconds(profile.phases[phase as usize]) / thread_steps));
    busy.into_iter().chain([("idle".into(), idle)])
}

fn counts(profile: &Profile, steps: f64) -> Counts {
    let ratio = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
    Counts {
        cells: ratio(profile.cells, profile.windows),
        exact_tests: profile.exact_tests as f64 / steps,
        hits: profile.hits as f64 / steps,
        halo_copies: profile.halo_copies as f64 / steps,
        redone_tiles: profile.redone_tiles as f64 / steps,
        merged_windows: profile.merged_windows as f64 / steps,
        windows: profile.windows as f64 / steps,
        tiles: ratio(profile.tiles, profile.windows),
        tile_balls: ratio(profile.owned, profile.tiles),
        halo: profile.mean_halo(),
        serial_share: ratio(profile.serial.as_nanos() as u64, profile.thread_time().as_nanos() as u64),
    }
}

fn render_record(target: AdapterRecord, repeats: &[TimedRepeat]) -> RenderRecord {
    let frames: Vec<&FrameCost> = repeats.iter().flat_map(|repeat| &repeat.frames).collect();
    let mean =
        |value: fn(&FrameCost) -> f64| frames.iter().map(|&frame| value(frame)).sum::<f64>() / frames.len() as f64;
    RenderRecord {
        target,
        upload_ms: mean(|frame| milliseconds(frame.upload)),
        draw_ms: mean(|frame| milliseconds(frame.draw)),
        gpu_ms: Some(mean(|frame| frame.gpu.map_or(f64::NAN, milliseconds))).filter(|time| time.is_finite()),
        bytes_uploaded: mean(|frame| frame.bytes as f64),
        frame_ms: StepTimes::of(&repeats.iter().map(TimedRepeat::frame_ms).collect::<Vec<_>>()),
    }
}

fn warnings(times: &StepTimes, steps: u64) -> Vec<String> {
    let repeat_ms = times.mean * steps as f64;
    let too_short = (repeat_ms < SHORT_REPEAT_MS)
        .then(|| format!("a repeat took only {repeat_ms:.2} ms, which is too short to trust: raise --steps"));
    let doubt = match times.relative_margin() {
        None => Some("one repeat gives no confidence interval: raise --repeats".into()),
        Some(margin) if margin > WIDE_MARGIN => {
            Some(format!("the repeats disagree (±{:.0}%): quieten the machine, or raise --repeats", 100.0 * margin))
        }
        Some(_) => None,
    };
    too_short.into_iter().chain(doubt).collect()
}

impl Occupancy {
    pub fn of(world: &World, cell_size: f64) -> Self {
        let [columns, rows] =
            [world.settings().width, world.settings().height].map(|side| ((side / cell_size).ceil() as u32).max(1));
        let index = |coordinate: f64, count: u32| ((coordinate / cell_size) as u32).min(count - 1);
        let mut occupied = HashMap::<[u32; 2], u32>::new();
        for StoredBall { ball, .. } in world.stored_balls() {
            *occupied.entry([index(ball.position.x, columns), index(ball.position.y, rows)]).or_default() += 1;
        }

        let total = u64::from(columns) * u64::from(rows);
        let empty = total - occupied.len() as u64;
        let mut histogram = BTreeMap::from_iter((empty > 0).then_some((0, empty)));
        for balls in occupied.into_values() {
            *histogram.entry(balls as usize).or_default() += 1;
        }
        let worst = histogram.last_key_value().map_or(0, |(&balls, _)| balls);
        Self { mean: world.ball_count() as f64 / total as f64, worst, histogram: histogram.into_iter().collect() }
    }
}

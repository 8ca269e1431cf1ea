//! Runs the cases in turns, so that a machine whose speed drifts favours none.
//!
//! In a round each case takes the same stretch of consecutive frames. The rounds go through all the stretches.

use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;

use super::case::RaceCase;
use super::precheck::{Precheck, too_slow};
use super::ranking::{Ranking, Skipped};
use super::samples::{FrameSample, summarize};
use crate::broadphase::stats::Instrumented;
use crate::broadphase::truth::TruePairs;
use crate::broadphase::{Frame, Recording};
use crate::measure::trial::milliseconds;
use crate::measure::{MeasureError, MeasureResult, Watcher};
use crate::memory::ensure_room;

const STRETCH_FRAMES: usize = 5;
/// A turn starts with this many untimed frames, in which the method allocates and sorts for the first time.
const LEAD_IN_FRAMES: usize = 2;
/// By default the frames are repeated until a case has had about this many boxes, within these numbers of rounds.
const DEFAULT_BOXES: usize = 1_000_000;
const DEFAULT_ROUNDS: [usize; 2] = [5, 15];
/// A case may take this long in all; less if it is only a point of a default curve.
const ALLOWED_SECONDS: f64 = 60.0;
const OPTIONAL_SECONDS: f64 = 3.0;
/// On a larger input, it may take this long for each box and pair instead.
const ALLOWED_SECONDS_EACH: f64 = 1e-6;

/// The frames of a race, and their true pairs.
pub struct Race<'a> {
    frames: &'a [Frame],
    pub truths: Vec<TruePairs>,
    watcher: &'a dyn Watcher,
}

struct CaseRun<'a> {
    case: RaceCase<'a>,
    allowed_seconds: f64,
    turns: Vec<Vec<FrameSample>>,
    seconds: f64,
    /// Why it is out of the race.
    skipped: Option<String>,
}

impl<'a> Race<'a> {
    pub fn prepare(recording: &'a Recording, watcher: &'a dyn Watcher) -> MeasureResult<Self> {
        let mut race = Self { frames: recording.frames(), truths: Vec::new(), watcher };
        let batches = race.frames.chunks(rayon::current_num_threads());
        watcher.begin("finding the true pairs", batches.len() as u64);
        for batch in batches {
            race.check_interrupt()?;
            for truth in batch.par_iter().map(TruePairs::of).collect::<Vec<_>>() {
                let truth = truth.ok_or(MeasureError::TooManyPairs { frame: recording.numbers[race.truths.len()] })?;
                // Checking a list takes two more copies, and the next frame will want as much again.
                ensure_room(4 * size_of_val(truth.pairs()) as u64, "the pairs").map_err(MeasureError::CannotGoOn)?;
                race.truths.push(truth);
            }
            watcher.tick();
        }
        Ok(race)
    }

    /// Times every frame `repeats` times, and fills in `ranking`. After an interruption it holds the results so far.
    pub fn run(&self, cases: Vec<RaceCase>, repeats: Option<usize>, ranking: &mut Ranking) {
        ranking.pairs = self.truths.iter().map(|truth| truth.pairs().len() as u64).sum();
        let count = self.frames.len().div_ceil(STRETCH_FRAMES);
        let stretches =
            (0..count).map(|place| place * self.frames.len() / count..(place + 1) * self.frames.len() / count);
        let [least, most] = DEFAULT_ROUNDS.map(|rounds| rounds.div_ceil(count.max(1)));
        let repeats = repeats.unwrap_or((DEFAULT_BOXES / ranking.boxes.max(1)).clamp(least, most));
        let rounds: Vec<Range<usize>> = stretches.cycle().take(count * repeats).collect();
        let runs = rounds.iter().map(|stretch| stretch.len() + LEAD_IN_FRAMES).sum();

        let for_size = ALLOWED_SECONDS_EACH * (ranking.boxes as f64 + ranking.pairs as f64) / self.frames.len() as f64
            * runs as f64;
        let mut case_runs: Vec<CaseRun> = cases.into_iter().map(|case| CaseRun::new(case, for_size)).collect();
        ranking.interrupted =
            self.precheck(&mut case_runs, runs).and_then(|()| self.run_rounds(&mut case_runs, &rounds, runs)).is_err();

        // Only whole rounds compare fairly, unless there is none.
        let whole_rounds = case_runs.iter().filter(|run| run.skipped.is_none()).map(|run| run.turns.len()).min();
        for CaseRun { case, mut turns, skipped, .. } in case_runs {
            turns.truncate(whole_rounds.unwrap_or_default().max(1));
            match skipped {
                Some(reason) => ranking.skipped.push(Skipped { method: case.name, cell_size: case.cell_size, reason }),
                None => ranking.results.extend(summarize(&case, &turns, self.frames.len())),
            }
        }
        ranking.conclude();
    }

    fn check_interrupt(&self) -> MeasureResult {
        if self.watcher.should_stop() { Err(MeasureError::Interrupted) } else { Ok(()) }
    }

    /// `runs` is how many frames each case is to run in all.
    fn precheck(&self, case_runs: &mut [CaseRun], runs: usize) -> MeasureResult {
        let hardest =
            self.frames.iter().zip(&self.truths).max_by_key(|(frame, truth)| frame.boxes().len() + truth.pairs().len());
        let Some((hardest, _)) = hardest else { return Ok(()) };
        let precheck = Precheck::new(self.frames, hardest);
        self.watcher.begin("trying each setting", case_runs.len() as u64);
        for CaseRun { case, allowed_seconds, skipped, .. } in case_runs {
            self.check_interrupt()?;
            let allowed = *allowed_seconds / runs as f64;
            *skipped = precheck.check_room(case).and_then(|()| precheck.check_time(case, allowed, runs)).err();
            self.watcher.tick();
        }
        Ok(())
    }

    fn run_rounds(&self, case_runs: &mut [CaseRun], rounds: &[Range<usize>], runs: usize) -> MeasureResult {
        let mut order: Vec<&mut CaseRun> = case_runs.iter_mut().filter(|run| run.skipped.is_none()).collect();
        self.watcher.begin(&format!("timing {} settings", order.len()), (order.len() * rounds.len()) as u64);
        for stretch in rounds {
            for run in order.iter_mut().filter(|run| run.skipped.is_none()) {
                let turn = run.case.with_method(|method| self.take_turn(method, stretch.clone()));
                self.check_interrupt()?;
                match turn {
                    Ok(samples) => run.add(samples, runs),
                    Err(reason) => run.skipped = Some(reason),
                }
                self.watcher.tick();
            }
            // Every other round runs backwards, which cancels a steady drift within the rounds too.
            order.reverse();
        }
        Ok(())
    }

    fn take_turn(&self, method: &mut dyn Instrumented, stretch: Range<usize>) -> Result<Vec<FrameSample>, String> {
        // The lead-in runs backwards towards the first timed frame, so that this too comes after a neighbouring frame.
        let lead_in = (1..=LEAD_IN_FRAMES).rev().map(|ahead| (stretch.start + ahead).min(self.frames.len() - 1));
        let (mut pairs, mut samples) = (Vec::new(), Vec::new());
        let frames = lead_in.chain(stretch.clone()).take_while(|_| !self.watcher.should_stop());
        for (place, frame) in frames.enumerate() {
            pairs.clear();
            let start = Instant::now();
            method.build(&self.frames[frame]);
            let built = Instant::now();
            method.search(&self.frames[frame], &mut pairs);
            let (search_ms, build_ms) = (milliseconds(built.elapsed()).max(1e-6), milliseconds(built - start));
            if place >= LEAD_IN_FRAMES {
                let (stats, errors) = (method.stats()?, self.truths[frame].errors_in(&pairs, &self.frames[frame]));
                let (missed, extra) = (errors.missed.len() as u64, errors.extra + errors.repeated);
                samples.push(FrameSample { frame, build_ms, search_ms, missed, extra, stats });
            }
        }
        Ok(samples)
    }
}

impl<'a> CaseRun<'a> {
    fn new(case: RaceCase<'a>, least_seconds: f64) -> Self {
        let allowed_seconds = least_seconds.max(if case.is_optional { OPTIONAL_SECONDS } else { ALLOWED_SECONDS });
        Self { case, allowed_seconds, turns: Vec::new(), seconds: 0.0, skipped: None }
    }

    /// Skips the case from now on if some frames have turned out much harder than the one that was tried.
    fn add(&mut self, samples: Vec<FrameSample>, runs: usize) {
        self.seconds += samples.iter().map(FrameSample::milliseconds).sum::<f64>() / 1000.0;
        self.turns.push(samples);
        if self.seconds > 3.0 * self.allowed_seconds {
            self.skipped = Some(too_slow(self.seconds / self.turns.iter().flatten().count() as f64, runs));
        }
    }
}

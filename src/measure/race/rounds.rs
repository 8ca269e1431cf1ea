//! Runs the cases in turns, so that a machine whose speed drifts favours none.
//!
//! In a round each case takes the same stretch of consecutive frames. A *pass* has a round for each stretch.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::case::{RaceCase, time_frame};
use super::precheck::{Precheck, too_slow};
use super::ranking::{MethodResult, Ranking, Skipped};
use super::samples::{FrameSample, LEAST_MS, summarize};
use crate::broadphase::stats::Instrumented;
use crate::broadphase::truth::{TruePairs, answers_as_pairs};
use crate::broadphase::{Frame, Recording};
use crate::measure::quiet::wait_for_quiet;
use crate::measure::trial::milliseconds;
use crate::measure::{MeasureError, MeasureResult, Watcher};
use crate::memory::ensure_room;

const STRETCH_FRAMES: usize = 5;
/// A turn starts with this many untimed frames, in which the method allocates and sorts for the first time.
const LEAD_IN_FRAMES: usize = 2;
/// By default the frames are repeated until a case has had about this many boxes, within these numbers of rounds.
const DEFAULT_BOXES: usize = 1_000_000;
const DEFAULT_ROUNDS: [usize; 2] = [5, 15];
/// While a lead is in doubt its contenders go on, up to this many passes, and for as long again or this long.
const MOST_PASSES: usize = 40;
const LEAST_FURTHER_TIME: Duration = Duration::from_secs(2);
/// Before such a pass, a case with several threads waits for free cores, until that has failed this often.
const MOST_FAILED_WAITS: u32 = 3;
/// A case may take this long in all; less if it is only a point of a default curve.
const ALLOWED_SECONDS: f64 = 60.0;
const OPTIONAL_SECONDS: f64 = 3.0;
/// On a larger input, it may take this long for each box and pair instead.
const ALLOWED_SECONDS_EACH: f64 = 1e-6;

/// The frames of a race, and their true pairs.
pub struct Race<'a> {
    frames: &'a [Frame],
    truths: Vec<TruePairs>,
    /// To each frame's queries.
    answers: Vec<TruePairs>,
    watcher: &'a dyn Watcher,
}

struct CaseRun<'a> {
    case: RaceCase<'a>,
    allowed_seconds: f64,
    passes: Vec<Vec<FrameSample>>,
    is_contending: bool,
    seconds: f64,
    /// Why it is out of the race.
    skipped: Option<String>,
}

impl<'a> Race<'a> {
    pub fn prepare(recording: &'a Recording, watcher: &'a dyn Watcher) -> MeasureResult<Self> {
        let mut race = Self { frames: recording.frames(), truths: Vec::new(), answers: Vec::new(), watcher };
        let batches = race.frames.chunks(rayon::current_num_threads());
        watcher.begin("finding the true pairs", batches.len() as u64);
        for batch in batches {
            race.check_interrupt()?;
            let truths_of = |frame| (TruePairs::of(frame), TruePairs::of_queries(frame));
            for (truth, answers) in batch.par_iter().map(truths_of).collect::<Vec<_>>() {
                let too_many = |what| MeasureError::TooManyPairs { frame: recording.numbers[race.truths.len()], what };
                let (truth, answers) =
                    (truth.ok_or(too_many("overlapping pairs"))?, answers.ok_or(too_many("answers to its queries"))?);
                // Checking a list takes two more copies, and the next frame will want as much again.
                let bytes = 4 * (size_of_val(truth.pairs()) + size_of_val(answers.pairs())) as u64;
                ensure_room(bytes, "the pairs").map_err(MeasureError::CannotGoOn)?;
                race.truths.push(truth);
                race.answers.push(answers);
            }
            watcher.tick();
        }
        Ok(race)
    }

    /// Times every frame `repeats` times, or by default until the lead is clear, and adds the results to `ranking`. After
    /// an interruption it holds those so far.
    pub fn run(&self, cases: Vec<RaceCase>, repeats: Option<usize>, ranking: &mut Ranking) {
        [ranking.pairs, ranking.answers] =
            [&self.truths, &self.answers].map(|all| all.iter().map(|truth| truth.pairs().len() as u64).sum());
        let [least, most] = DEFAULT_ROUNDS.map(|rounds| rounds.div_ceil(self.stretches().len().max(1)).max(2));
        let passes = repeats.unwrap_or((DEFAULT_BOXES / (ranking.boxes + ranking.queries).max(1)).clamp(least, most));
        let runs = passes * self.stretches().map(|stretch| stretch.len() + LEAD_IN_FRAMES).sum::<usize>();

        let size = (ranking.boxes + ranking.queries) as f64 + (ranking.pairs + ranking.answers) as f64;
        let for_size = ALLOWED_SECONDS_EACH * size / self.frames.len() as f64 * runs as f64;
        let mut case_runs: Vec<CaseRun> = cases.into_iter().map(|case| CaseRun::new(case, for_size)).collect();
        let start = Instant::now();
        let mut outcome =
            self.precheck(&mut case_runs, runs).and_then(|()| self.run_passes(&mut case_runs, passes, runs, "timing"));
        if outcome.is_ok() && repeats.is_none() {
            outcome =
                self.settle_doubts(&mut case_runs, [passes, runs], start.elapsed().max(LEAST_FURTHER_TIME), ranking);
        }

        ranking.interrupted = outcome.is_err();
        for run in case_runs {
            match run.skipped {
                Some(reason) => {
                    ranking.skipped.push(Skipped { method: run.case.name, cell_size: run.case.cell_size, reason })
                }
                None => ranking.results.extend(run.result(self.frames.len())),
            }
        }
        ranking.conclude();
    }

    /// Gives further passes to the contenders, for at most `time`. They have had `passes`, with `runs` frames.
    fn settle_doubts(
        &self,
        case_runs: &mut [CaseRun],
        [passes, runs]: [usize; 2],
        mut time: Duration,
        ranking: &mut Ranking,
    ) -> MeasureResult {
        let (mut failed_waits, mut was_quiet) = (0, false);
        for done in passes..MOST_PASSES {
            // A grid's own best size is worth less time than the lead of the race.
            if time.is_zero() || !self.keep_contenders(case_runs, ranking, done < 2 * passes) {
                break;
            }
            let threads = case_runs.iter().filter(|run| run.is_contending).map(|run| run.case.threads()).max();
            if let Some(threads) = threads.filter(|&threads| threads > 1 && failed_waits < MOST_FAILED_WAITS) {
                let is_quiet = wait_for_quiet(threads, 0.0);
                (failed_waits, was_quiet) = (failed_waits + u32::from(!is_quiet), was_quiet || is_quiet);
            }
            let start = Instant::now();
            self.run_passes(case_runs, 1, runs, "the lead is in doubt, so timing again")?;
            time = time.saturating_sub(start.elapsed());
        }
        ranking.is_too_busy = failed_waits > 0 && !was_quiet;
        Ok(())
    }

    fn stretches(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let (frames, count) = (self.frames.len(), self.frames.len().div_ceil(STRETCH_FRAMES));
        (0..count).map(move |place| place * frames / count..(place + 1) * frames / count)
    }

    /// Returns whether any are left. None comes back, so that the passes of those who are left stay paired.
    fn keep_contenders(&self, case_runs: &mut [CaseRun], ranking: &Ranking, with_grids: bool) -> bool {
        let results =
            case_runs.iter().filter(|run| run.skipped.is_none()).filter_map(|run| run.result(self.frames.len()));
        let so_far =
            Ranking { results: results.collect(), safe_cell_size: ranking.safe_cell_size, ..Ranking::default() };
        let contenders = so_far.contenders(with_grids);
        for CaseRun { case, is_contending, skipped, .. } in case_runs.iter_mut() {
            let is_own = |result: &&MethodResult| result.setting() == (&case.name[..], case.threads(), case.cell_size);
            *is_contending &= skipped.is_none() && contenders.iter().any(is_own);
        }
        case_runs.iter().any(|run| run.is_contending)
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

    fn run_passes(&self, case_runs: &mut [CaseRun], passes: usize, runs: usize, label: &str) -> MeasureResult {
        let mut order: Vec<&mut CaseRun> =
            case_runs.iter_mut().filter(|run| run.skipped.is_none() && run.is_contending).collect();
        self.watcher.begin(
            &format!("{label} {} settings", order.len()),
            (order.len() * passes * self.stretches().len()) as u64,
        );
        for stretch in (0..passes).flat_map(|_| self.stretches()) {
            let mut turns = Vec::new();
            for run in order.iter_mut().filter(|run| run.skipped.is_none()) {
                let turn = run.case.with_method(|method| self.take_turn(method, stretch.clone()));
                // Only whole rounds compare fairly, unless there is none.
                if self.watcher.should_stop() {
                    turns
                        .into_iter()
                        .filter(|(run, _): &(&mut &mut CaseRun, _)| run.passes.is_empty())
                        .for_each(|(run, turn)| run.add(turn, runs));
                    return Err(MeasureError::Interrupted);
                }
                turns.push((run, turn));
                self.watcher.tick();
            }
            turns.into_iter().for_each(|(run, turn)| run.add(turn, runs));
            // Every other round runs backwards, which cancels a steady drift within the rounds too.
            order.reverse();
        }
        Ok(())
    }

    fn take_turn(&self, method: &mut dyn Instrumented, stretch: Range<usize>) -> Result<Vec<FrameSample>, String> {
        // The lead-in runs backwards towards the first timed frame, so that this too comes after a neighbouring frame.
        let lead_in = (1..=LEAD_IN_FRAMES).rev().map(|ahead| (stretch.start + ahead).min(self.frames.len() - 1));
        let (mut pairs, mut answers, mut samples) = (Vec::new(), Vec::new(), Vec::new());
        let frames = lead_in.chain(stretch.clone()).take_while(|_| !self.watcher.should_stop());
        for (place, frame) in frames.enumerate() {
            let own = &self.frames[frame];
            let [build_ms, search_ms, query_ms] = time_frame(method, own, &mut pairs, &mut answers).map(milliseconds);
            if place >= LEAD_IN_FRAMES {
                answers_as_pairs(&mut answers, own);
                let errors = [self.truths[frame].errors_in(&pairs, own), self.answers[frame].errors_in(&answers, own)];
                let missed = errors.iter().map(|errors| errors.missed.len() as u64).sum();
                let extra = errors.iter().map(|errors| errors.extra + errors.repeated).sum();
                let (search_ms, stats) = (search_ms.max(LEAST_MS), method.stats()?);
                samples.push(FrameSample { frame, build_ms, search_ms, query_ms, missed, extra, stats });
            }
        }
        Ok(samples)
    }
}

impl<'a> CaseRun<'a> {
    fn new(case: RaceCase<'a>, least_seconds: f64) -> Self {
        let allowed_seconds = least_seconds.max(if case.is_optional { OPTIONAL_SECONDS } else { ALLOWED_SECONDS });
        Self { case, allowed_seconds, passes: Vec::new(), is_contending: true, seconds: 0.0, skipped: None }
    }

    fn result(&self, frames: usize) -> Option<MethodResult> {
        // A pass that was cut short has other frames than the rest.
        let whole = self.passes.iter().take_while(|pass| pass.len() == frames).count();
        summarize(&self.case, &self.passes[..whole.max(1).min(self.passes.len())], frames)
    }

    /// Skips the case from now on if it failed, or some frames have turned out much harder than the one that was tried.
    fn add(&mut self, turn: Result<Vec<FrameSample>, String>, runs: usize) {
        let Ok(samples) = turn.map_err(|reason| self.skipped = Some(reason)) else { return };
        self.seconds += samples.iter().map(FrameSample::milliseconds).sum::<f64>() / 1000.0;
        match self.passes.last_mut().filter(|_| samples[0].frame > 0) {
            Some(pass) => pass.extend(samples),
            None => self.passes.push(samples),
        }
        let count = self.passes.iter().map(Vec::len).sum::<usize>();
        if self.seconds > 3.0 * self.allowed_seconds && count <= runs {
            self.skipped = Some(too_slow(self.seconds / count as f64, runs));
        }
    }
}

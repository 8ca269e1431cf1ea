//! Times this machine on the small scenes of the standard suite, a few steps at a time.

use std::error::Error;
use std::time::Duration;

use web_time::Instant;

use crate::engine::{CancelCheck, Options, StepError, World};
use crate::measure::suite::{CASES, SuiteCase};
use crate::scene::Scene;

const MOST_BALLS: usize = 10_000;
/// It times one in this many of the suite's steps, so that a phone is done within minutes.
const SHORTENING: u64 = 10;

/// The scenes that are done.
pub type Timings = Vec<SceneTiming>;

#[derive(Clone, Debug)]
pub struct SceneTiming {
    pub scene: &'static str,
    pub step_ms: f64,
    pub collisions_per_second: f64,
    /// It does the same work, and ends in the same checksum.
    pub command: String,
    pub checksum: crate::Checksum,
}

fn entries() -> impl Iterator<Item = &'static SuiteCase> {
    CASES.iter().filter(|entry| entry.balls <= MOST_BALLS)
}

fn all_steps(entry: &SuiteCase) -> u64 {
    entry.warmup + entry.steps / SHORTENING
}

pub struct MachineBenchmark {
    options: Options,
    timings: Timings,
    current: Option<TimedScene>,
}

/// The scene that is being timed.
struct TimedScene {
    world: World,
    time: Duration,
    collisions: u64,
}

impl MachineBenchmark {
    pub fn new(threads: Option<usize>) -> Self {
        Self { options: Options { threads, ..Options::default() }, timings: Vec::new(), current: None }
    }

    pub fn progress(&self) -> f32 {
        let current = self.current.as_ref().zip(entries().nth(self.timings.len()));
        let share_of_current =
            current.map_or(0.0, |(current, entry)| current.world.steps() as f32 / all_steps(entry) as f32);
        (self.timings.len() as f32 + share_of_current) / entries().count() as f32
    }

    /// Steps for a few times `time`, since each return costs a frame.
    pub fn resume(&mut self, time: Duration, is_cancelled: CancelCheck) -> Result<Timings, Box<dyn Error>> {
        let Some(entry) = entries().nth(self.timings.len()) else { return Ok(self.timings.clone()) };
        let mut current = match self.current.take() {
            Some(current) => current,
            None => {
                let start = Scene::built_in(entry.scene)?.with_balls(entry.balls).build()?;
                TimedScene { world: World::new(&start, self.options)?, time: Duration::ZERO, collisions: 0 }
            }
        };
        let started = Instant::now();
        while current.world.steps() < all_steps(entry) && started.elapsed() < 8 * time {
            let step_started = Instant::now();
            match current.world.step_unless(is_cancelled) {
                Ok(counts) if current.world.steps() > entry.warmup => {
                    current.time += step_started.elapsed();
                    current.collisions += counts.total();
                }
                Ok(_) => {}
                Err(StepError::Cancelled) => break,
                Err(StepError::Wedged(wedge)) => return Err(wedge.into()),
            }
        }
        if current.world.steps() < all_steps(entry) {
            self.current = Some(current);
        } else {
            self.timings.push(current.timing(entry));
        }
        Ok(self.timings.clone())
    }
}

impl TimedScene {
    fn timing(&self, &SuiteCase { scene, warmup, steps, .. }: &SuiteCase) -> SceneTiming {
        let (steps, seconds, threads) = (steps / SHORTENING, self.time.as_secs_f64(), self.world.threads());
        SceneTiming {
            scene,
            step_ms: 1000.0 * seconds / steps as f64,
            collisions_per_second: self.collisions as f64 / seconds,
            command: format!("carom bench {scene} --warmup {warmup} --steps {steps} --threads {threads}"),
            checksum: self.world.checksum(),
        }
    }
}

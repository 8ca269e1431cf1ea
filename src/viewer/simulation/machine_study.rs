//! Times this machine on the small scenes of the standard suite, a few steps at a time.

use std::error::Error;
use std::time::Duration;

use web_time::Instant;

use crate::engine::{CancelCheck, Options, StepError, World};
use crate::measure::suite::{ENTRIES, Entry};
use crate::scene::Scene;

const MOST_BALLS: usize = 10_000;
/// It times one in this many of the suite's steps, so that a phone is done within minutes.
const SHORTENING: u64 = 10;

/// The scenes that are done.
pub type Timings = Vec<Timing>;

#[derive(Clone, Debug)]
pub struct Timing {
    pub scene: &'static str,
    pub step_ms: f64,
    pub collisions_per_second: f64,
    /// It does the same work, and ends in the same checksum.
    pub command: String,
    pub checksum: crate::Checksum,
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(|entry| entry.balls <= MOST_BALLS)
}

fn all_steps(entry: &Entry) -> u64 {
    entry.warmup + entry.steps / SHORTENING
}

pub struct MachineStudy {
    options: Options,
    timings: Timings,
    lap: Option<Lap>,
}

/// The scene that is being timed.
struct Lap {
    world: World,
    time: Duration,
    collisions: u64,
}

impl MachineStudy {
    pub fn new(threads: Option<usize>) -> Self {
        Self { options: Options { threads, ..Options::default() }, timings: Vec::new(), lap: None }
    }

    pub fn progress(&self) -> f32 {
        let lap = self.lap.as_ref().zip(entries().nth(self.timings.len()));
        let share_of_lap = lap.map_or(0.0, |(lap, entry)| lap.world.steps() as f32 / all_steps(entry) as f32);
        (self.timings.len() as f32 + share_of_lap) / entries().count() as f32
    }

    /// Steps for a few times `time`, since each return costs a frame.
    pub fn go_on(&mut self, time: Duration, is_cancelled: CancelCheck) -> Result<Timings, Box<dyn Error>> {
        let Some(entry) = entries().nth(self.timings.len()) else { return Ok(self.timings.clone()) };
        let mut lap = match self.lap.take() {
            Some(lap) => lap,
            None => {
                let start = Scene::built_in(entry.scene)?.with_balls(entry.balls).build()?;
                Lap { world: World::new(&start, self.options)?, time: Duration::ZERO, collisions: 0 }
            }
        };
        let started = Instant::now();
        while lap.world.steps() < all_steps(entry) && started.elapsed() < 8 * time {
            let step_started = Instant::now();
            match lap.world.step_unless(is_cancelled) {
                Ok(counts) if lap.world.steps() > entry.warmup => {
                    lap.time += step_started.elapsed();
                    lap.collisions += counts.total();
                }
                Ok(_) => {}
                Err(StepError::Cancelled) => break,
                Err(StepError::Wedged(wedge)) => return Err(wedge.into()),
            }
        }
        if lap.world.steps() < all_steps(entry) {
            self.lap = Some(lap);
        } else {
            self.timings.push(lap.timing(entry));
        }
        Ok(self.timings.clone())
    }
}

impl Lap {
    fn timing(&self, &Entry { scene, warmup, steps, .. }: &Entry) -> Timing {
        let (steps, seconds, threads) = (steps / SHORTENING, self.time.as_secs_f64(), self.world.threads());
        Timing {
            scene,
            step_ms: 1000.0 * seconds / steps as f64,
            collisions_per_second: self.collisions as f64 / seconds,
            command: format!("carom bench {scene} --warmup {warmup} --steps {steps} --threads {threads}"),
            checksum: self.world.checksum(),
        }
    }
}

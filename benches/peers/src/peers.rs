//! Gives carom, Rapier and Box2D the same starting states, and prints their times and their accuracy.
//!
//!     cargo bench --manifest-path benches/peers/Cargo.toml

mod box2d;
mod rapier;

use std::error::Error;
use std::time::Instant;

use carom::{Audit, Ball, Options, Rect, Scene, State, World};
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// Scenes, each with a ball count after a colon; or `settle`
    #[arg(default_values = ["gas:10000", "gas:100000", "dilute:10000", "dense:10000", "fast:10000", "mixed:10000", "maze:10000", "settle"])]
    cases: Vec<String>,
    /// How often each engine is timed. They take turns, and the median is reported
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

trait Contender {
    fn advance(&mut self, steps: u64);
    /// The balls of `start`, as they are now.
    fn balls(&self, start: &State) -> Vec<Ball>;
}

impl Contender for World {
    fn advance(&mut self, steps: u64) {
        World::advance(self, steps).expect("no benchmark scene wedges");
    }

    fn balls(&self, _: &State) -> Vec<Ball> {
        self.state().balls().to_vec()
    }
}

struct Entry {
    name: &'static str,
    threads: usize,
    contender: Box<dyn Contender>,
    step_ms: Vec<f64>,
}

impl Entry {
    fn median_ms(&self) -> f64 {
        let mut times = self.step_ms.clone();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }
}

/// The rects, and four thick ones for the walls.
fn obstacles(start: &State) -> Vec<Rect> {
    let (width, height, depth) = (start.settings().width, start.settings().height, 50.0);
    let walls = [
        Rect::new(-depth, -depth, 0.0, height + depth),
        Rect::new(width, -depth, width + depth, height + depth),
        Rect::new(0.0, -depth, width, 0.0),
        Rect::new(0.0, height, width, height + depth),
    ];
    [start.rects(), &walls].concat()
}

fn entries(start: &State) -> Result<Vec<Entry>, Box<dyn Error>> {
    let mut thread_counts = vec![1, std::thread::available_parallelism()?.get()];
    thread_counts.dedup();
    let mut entries = Vec::new();
    for threads in thread_counts {
        let mut options = Options::default();
        options.threads = Some(threads);
        let mut add = |name, contender| entries.push(Entry { name, threads, contender, step_ms: Vec::new() });
        add("carom", Box::new(World::new(start, options)?));
        add("Box2D", Box::new(box2d::Box2d::new(start, threads, 1)));
        add("Rapier", Box::new(rapier::Rapier::new(start, threads, 1)?));
        // What their makers recommend.
        add("Box2D, 4 substeps", Box::new(box2d::Box2d::new(start, threads, 4)));
        add("Rapier, 4 iterations", Box::new(rapier::Rapier::new(start, threads, 4)?));
    }
    Ok(entries)
}

fn compare(case: &str, rounds: u16) -> Result<(), Box<dyn Error>> {
    let (name, count) = case.split_once(':').ok_or("a case is a scene and a ball count, like gas:10000")?;
    let start = Scene::built_in(name)?.with_balls(count.parse()?).without_settling().build()?;
    let is_pile = start.settings().gravity.length() > 0.0;
    let (warmup, steps) = (if is_pile { 600 } else { 20 }, (500_000 / start.balls().len() as u64).clamp(10, 200));
    let mut entries = entries(&start)?;
    entries.iter_mut().for_each(|entry| entry.contender.advance(warmup));
    for _ in 0..rounds {
        for entry in &mut entries {
            // The others have had the caches meanwhile.
            entry.contender.advance(2);
            let clock = Instant::now();
            entry.contender.advance(steps);
            entry.step_ms.push(clock.elapsed().as_secs_f64() * 1000.0 / steps as f64);
        }
    }

    println!("\n{name}, {count} balls, after {} steps", warmup + u64::from(rounds) * (steps + 2));
    println!("  engine                threads  ms a step  over carom  energy kept  worst overlap  escaped");
    for same_threads in entries.chunk_by(|a, b| a.threads == b.threads) {
        for entry in same_threads {
            let Audit { max_overlap, escaped, energy, .. } =
                Audit::of(start.settings(), start.rects(), &entry.contender.balls(&start))?;
            let (time, kept) = (entry.median_ms(), energy / start.energy());
            let ratio = time / same_threads[0].median_ms();
            println!(
                "  {:<22}{:>7}{time:>11.3}{ratio:>12.2}{kept:>13.6}{max_overlap:>15.1e}{escaped:>9}",
                entry.name, entry.threads
            );
        }
    }
    Ok(())
}

/// Times a pile from its start, with carom's settling and Box2D's sleep on.
fn compare_settling(rounds: u16) -> Result<(), Box<dyn Error>> {
    const STEPS: u64 = 600;
    let start = Scene::built_in("pile")?.build()?;
    let threads = std::thread::available_parallelism()?.get();
    println!("\npile with sleep, its first {STEPS} steps on {threads} threads");
    println!("  carom ms a step  Box2D, 4 substeps  Box2D over carom");
    for _ in 0..rounds {
        let contenders: [Box<dyn Contender>; 2] =
            [Box::new(World::new(&start, Options::default())?), Box::new(box2d::Box2d::new(&start, threads, 4))];
        let [ours, theirs] = contenders.map(|mut contender| {
            let clock = Instant::now();
            contender.advance(STEPS);
            clock.elapsed().as_secs_f64() * 1000.0 / STEPS as f64
        });
        println!("  {ours:>15.3}{theirs:>19.3}{:>18.2}", theirs / ours);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    println!("Rapier and Box2D do much more than carom: any shape, spin, friction, joints and stable stacks.");
    arguments.cases.iter().try_for_each(|case| match case.as_str() {
        "settle" => compare_settling(arguments.rounds),
        _ => compare(case, arguments.rounds),
    })
}

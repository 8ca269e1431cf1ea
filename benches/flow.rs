//! What movers, flows, stalls and clones cost beside a world without them: `cargo bench --bench flow`.
//!
//! The two sides of a ratio take turns, and each is given the median of its turns, so a busy machine favours neither.

use std::error::Error;
use std::time::Instant;

use carom::{CollisionCounts, Options, Party, Scene, State, Vec2, World};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const TURNS: usize = 15;
const SIDE: f64 = 1024.0;

fn world_of(text: &str, warmup: u64) -> Outcome<World> {
    let mut world = World::new(&Scene::from_toml(text)?.build()?, Options::default())?;
    world.advance(warmup)?;
    Ok(world)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Milliseconds.
fn time<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let start = Instant::now();
    let result = work();
    (1000.0 * start.elapsed().as_secs_f64(), result)
}

/// With `summary`, a side's turns are made one figure.
fn compare(name: &str, mut worlds: [World; 2], steps: u64, summary: fn(Vec<f64>) -> f64) -> Outcome {
    let (mut times, mut counts) = ([vec![], vec![]], [CollisionCounts::default(); 2]);
    for _ in 0..TURNS {
        for (side, world) in worlds.iter_mut().enumerate() {
            let (ms, own) = time(|| world.advance(steps));
            times[side].push(ms / steps as f64);
            counts[side] += own?;
        }
    }
    let ([with, without], all_steps) = (times.map(summary), steps * TURNS as u64);
    println!("{name}: {with:.3} ms a step over {without:.3}, or {:.2} times", with / without);
    for (world, counts) in worlds.iter().zip(counts) {
        let [hits, emitted, absorbed] =
            [counts.total(), counts.emitted, counts.absorbed].map(|count| count / all_steps);
        let (balls, stalls) = (world.ball_count(), counts.stalls);
        println!(
            "    {balls} balls; {hits} collisions, {emitted} emitted, {absorbed} absorbed a step; {stalls} stalls"
        );
    }
    Ok(())
}

fn gas(tables: &str) -> Outcome<World> {
    world_of(&format!("world = {{ width = {SIDE}, height = {SIDE} }}\nswarm = [{{ count = 100000 }}]\n{tables}"), 60)
}

/// Ten channels, each with an emitter at one end and a drain at the other. The closed world has the same balls, moving
/// alike, and a seam in place of each end.
fn flow_and_closed() -> Outcome<[World; 2]> {
    const LENGTH: f64 = 170.0;
    const HEIGHT: f64 = 2000.0;
    let channel = |index: u32| {
        let (start, end) = (f64::from(index) * LENGTH + 1.5, f64::from(index + 1) * LENGTH - 0.5);
        format!(
            "[[emitter]]\nfrom = [{start}, 0]\nto = [{start}, {HEIGHT}]\nrate = 6000\nvelocity = [100, 0]\n\
             [[segment]]\nfrom = [{end}, 0]\nto = [{end}, {HEIGHT}]\nabsorb = true\n"
        )
    };
    let channels: String = (0..10).map(channel).collect();
    let flow = world_of(&format!("world = {{ width = {}, height = {HEIGHT} }}\n{channels}", 10.0 * LENGTH), 300)?;
    let mut settings = *flow.settings();
    settings.periodic[0] = true;
    let mut closed = World::new(&State::new(settings, vec![], flow.state().balls().to_vec())?, Options::default())?;
    closed.advance(20)?;
    Ok([flow, closed])
}

/// A press that has stalled on a full box, and the same world with the press told to stop.
fn stalled_and_still() -> Outcome<[World; 2]> {
    let text = "world = { width = 60, height = 60, restitution = 0.5 }
        rect = [{ left = 0, top = -5, right = 60, bottom = 0, velocity = [0, 10] }]
        swarm = [{ count = 600, radius = [0.8, 1.2], deviation = 2 }]";
    let mut stalled = world_of(text, 0)?;
    let (ms, counts) = time(|| stalled.advance(1200));
    println!("The first 20 seconds of a press take {ms:.0} ms, with {} stalls", counts?.stalls);
    let mut still = stalled.clone();
    still.set_obstacle_velocity(still.obstacle_handle(Party::Rect(0))?, Vec2::ZERO)?;
    Ok([stalled, still])
}

fn main() -> Outcome {
    let piston = |velocity| format!("[[segment]]\nfrom = [{SIDE}, 0]\nto = [{SIDE}, {SIDE}]\n{velocity}");
    compare("A slow piston", [gas(&piston("velocity = [-0.5, 0]"))?, gas(&piston(""))?], 20, median)?;
    let pegs =
        |movement| format!("[[peg]]\nx = 50\ny = 50\nradius = 5\nrepeat = [10, 10]\nspacing = [100, 100]\n{movement}");
    let shaken = pegs("oscillate = { amplitude = [2, 0], frequency = 0.5 }");
    compare("100 oscillating pegs", [gas(&shaken)?, gas(&pegs(""))?], 20, median)?;
    compare("A steady flow", flow_and_closed()?, 10, median)?;

    // A stall tries again only now and then, and a median would leave that out.
    let mean = |times: Vec<f64>| times.iter().sum::<f64>() / times.len() as f64;
    compare("A stalled press", stalled_and_still()?, 600, mean)?;

    let (mut world, mut turns) = (gas("")?, [vec![], vec![], vec![]]);
    for _ in 0..TURNS {
        let (clone_ms, saved) = time(|| world.clone());
        let (step_ms, stepped) = time(|| world.advance(5));
        let (back_ms, ()) = time(|| world.clone_from(&saved));
        stepped?;
        turns.iter_mut().zip([clone_ms, back_ms, step_ms / 5.0]).for_each(|(turns, ms)| turns.push(ms));
    }
    let [clone, back, step] = turns.map(median);
    println!("At 100,000 balls a clone takes {clone:.4} ms, going back to it {back:.4} ms, and a step {step:.3} ms");
    Ok(())
}

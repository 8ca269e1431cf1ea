//! Flags that several commands share.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console;
use super::failure::Failure;
use crate::choice::Choice;
use crate::engine::{Engine, Options};
use crate::geometry::Vec2;
use crate::model::{State, limits};
use crate::report::figures::{counted, rounded};
use crate::scene::{Built, Scene};

/// The heading of the flags that few users need.
const INTERNALS: &str = "Engine internals";

pub fn number_where(text: &str, expected: &str, accepts: impl Fn(f64) -> bool) -> Result<f64, String> {
    let number = text.trim().parse::<f64>().ok();
    number.filter(|&number| number.is_finite() && accepts(number)).ok_or(format!("it must be {expected}"))
}

pub fn positive(text: &str) -> Result<f64, String> {
    number_where(text, "a positive, finite number", |number| number > 0.0)
}

pub fn not_negative(text: &str) -> Result<f64, String> {
    number_where(text, "a finite number that is not negative", |number| number >= 0.0)
}

pub fn finite(text: &str) -> Result<f64, String> {
    number_where(text, "a finite number", |_| true)
}

/// A count of at least one, which may be written as `1000000`, `1_000_000` or `1e6`.
pub fn count(text: &str) -> Result<usize, String> {
    let is_count = |number: f64| number >= 1.0 && number.fract() == 0.0;
    number_where(&text.replace('_', ""), "a whole number of at least 1", is_count).map(|number| number as usize)
}

/// Seconds, as a decimal or a fraction.
pub fn duration(text: &str) -> Result<f64, String> {
    let (seconds, parts) = text.split_once('/').unwrap_or((text, "1"));
    Ok(not_negative(seconds)? / positive(parts)?)
}

pub fn time_step(text: &str) -> Result<f64, String> {
    let (seconds, parts) = text.split_once('/').unwrap_or((text, "1"));
    let dt = Some(positive(seconds)? / positive(parts)?).filter(|dt| limits::DT.contains(dt));
    dt.ok_or(format!("it must be from {:e} to {:e}", limits::DT.start(), limits::DT.end()))
}

/// The whole number of steps that is nearest to `--time`, and at least one unless that is 0.
pub fn steps_in(seconds: f64, dt: f64) -> Result<u64, Failure> {
    let steps = (seconds / dt).round().max(f64::from(seconds > 0.0));
    if steps >= u64::MAX as f64 {
        return Err(Failure::BadInput(format!("--time {seconds:?} is {steps:.1e} steps, which cannot be counted")));
    } else if (steps * dt - seconds).abs() > 1e-3 * seconds {
        let (steps, taken) = (counted(steps as u64, "step"), rounded(steps * dt));
        console::note(format_args!(
            "note: --time {seconds} is no whole number of steps, so it is {steps}, or {taken} s"
        ));
    }
    Ok(steps as u64)
}

/// Changes to a scene, apart from its number of balls.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Scene")]
pub struct SceneOverrides {
    /// The seed of the generators
    #[arg(long)]
    pub seed: Option<u64>,
    /// The length of a step in seconds, such as 0.01 or 1/120
    #[arg(long, value_parser = time_step, allow_negative_numbers = true)]
    pub dt: Option<f64>,
    /// The frame of a table or XYZ file, by its number; -1 is the last [default: the last]
    #[arg(long, value_name = "N", value_parser = finite, allow_negative_numbers = true)]
    pub frame: Option<f64>,
    /// The radius of the balls of a table or XYZ file that has none
    #[arg(long, value_name = "R", value_parser = positive, allow_negative_numbers = true)]
    pub radius: Option<f64>,
    /// Push overlapping balls apart on loading, and report how far they moved
    #[arg(long)]
    pub separate: bool,
    /// Let resting balls sleep, even if the scene says `settle = false`
    #[arg(long, overrides_with = "no_settle")]
    pub settle: bool,
    /// Keep every ball awake
    #[arg(long)]
    pub no_settle: bool,
}

impl SceneOverrides {
    pub fn open(&self, name: impl AsRef<Path>, balls: Option<usize>) -> Result<Scene, Failure> {
        let scene = Scene::find(name.as_ref())?;
        let scene = balls.into_iter().fold(scene, Scene::with_balls);
        let scene = self.seed.into_iter().fold(scene, Scene::with_seed);
        let scene = self.dt.into_iter().fold(scene, Scene::with_dt);
        let scene = self.frame.into_iter().fold(scene, Scene::with_frame);
        let scene = self.radius.into_iter().fold(scene, Scene::with_radius);
        let scene = if self.settle { scene.with_settling() } else { scene };
        let scene = if self.no_settle { scene.without_settling() } else { scene };
        Ok(if self.separate { scene.with_separation() } else { scene })
    }

    pub fn build(&self, scene: &Scene) -> Result<State, Failure> {
        Ok(self.assemble(scene)?.state)
    }

    /// Builds the scene, and prints what its user should know.
    pub fn assemble(&self, scene: &Scene) -> Result<Built, Failure> {
        let built = scene.assemble()?;
        let Built { state, separation, notes, .. } = &built;
        notes.iter().for_each(|note| console::note(format_args!("note: {note}")));
        if self.separate {
            console::note(format_args!("{}: --separate {separation}", scene.name()));
        }
        if self.settle && !state.is_settling() {
            let lack = if state.settings().gravity == Vec2::ZERO { "gravity" } else { "restitution below 1" };
            console::note(format_args!("note: {} has no {lack}, so --settle has no effect", scene.name()));
        }
        Ok(built)
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Scene")]
pub struct SceneArgs {
    /// Scale the generated swarms to this many balls
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub balls: Option<usize>,
    #[command(flatten)]
    pub overrides: SceneOverrides,
}

impl SceneArgs {
    pub fn open(&self, name: impl AsRef<Path>) -> Result<Scene, Failure> {
        self.overrides.open(name, self.balls)
    }
}

/// The engine's options, apart from the two that `sweep` takes lists of.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Engine")]
pub struct CommonEngineArgs {
    /// The method of stepping: exact, reference or naive
    #[arg(long, default_value = "exact", value_parser = choice_parser::<Engine>())]
    engine: Engine,
    /// Whether to use vector instructions
    #[arg(long, default_value = "auto", value_parser = ["auto", "off"], help_heading = INTERNALS)]
    simd: String,
    /// Pin the number of balls in a parallel tile
    #[arg(long, value_name = "N", value_parser = count, help_heading = INTERNALS)]
    tile_balls: Option<usize>,
    /// Pin the halo around each tile, in world units
    #[arg(long, value_name = "WIDTH", value_parser = not_negative, allow_negative_numbers = true)]
    #[arg(help_heading = INTERNALS)]
    halo: Option<f64>,
    /// Pin the number of time windows in a step
    #[arg(long, value_name = "N", help_heading = INTERNALS)]
    windows: Option<u32>,
}

/// Takes the name of a [`Choice`], and lists them all in `--help`.
pub fn choice_parser<T: Choice>() -> impl TypedValueParser<Value = T> {
    let values = T::ALL.iter().map(|value| PossibleValue::new(value.name()).help(value.meaning()));
    PossibleValuesParser::new(values).map(|name| T::named(&name).expect("clap has checked the name"))
}

impl CommonEngineArgs {
    pub fn options(&self, threads: Option<usize>, cell_size: Option<f64>) -> Result<Options, Failure> {
        let Self { engine, tile_balls, halo, windows, .. } = *self;
        let options = Options { engine, threads, cell_size, simd: self.simd == "auto", tile_balls, halo, windows };
        options.check()?;
        Ok(options)
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// The number of threads [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The side of a grid cell in world units [default: chosen from the scene]
    #[arg(long, value_name = "SIZE", value_parser = positive, allow_negative_numbers = true)]
    cell_size: Option<f64>,
    #[command(flatten)]
    common: CommonEngineArgs,
}

impl EngineArgs {
    pub fn options(&self) -> Result<Options, Failure> {
        self.common.options(self.threads, self.cell_size)
    }
}

//! `carom run`.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, value_parser};
use serde::Serialize;

use super::args::{EngineArgs, SceneArgs, duration, steps_in};
use super::console::{self, TerminalProgress};
use super::failure::Failure;
use super::outputs::{self, Output, SAVE_FLAG};
use super::streams::{BallSelector, Selection, Streams, selector};
use crate::engine::{CancelCheck, Engine, TunnelCheck, World};
use crate::formats::{Destination, StateFormat, scene_text};
use crate::measure::{Collisions, Flow, Watcher, watched_step};
use crate::model::Appearance;
use crate::physics::CollisionCounts;
use crate::report::figures::{counted, grouped, rounded};
use crate::report::verdicts;

#[derive(Args, Debug)]
#[command(after_help = "As a FILE, - is standard output.")]
#[command(group = ArgGroup::new("by_ball").args(["trace", "collisions"]).multiple(true))]
pub struct RunCommand {
    /// A built-in name, a scene file, a snapshot, or a table or XYZ file of balls
    #[arg(value_name = "SCENE")]
    name: PathBuf,
    /// How many steps to take
    #[arg(long, value_name = "N", default_value_t = 600)]
    steps: u64,
    /// Run for this many seconds of the world's time, in place of --steps
    #[arg(long, value_name = "SECONDS", value_parser = duration, allow_negative_numbers = true, conflicts_with = "steps")]
    time: Option<f64>,
    /// Write the end state as a scene file (.toml), .csv, .xyz or .snap. After Ctrl-C, it is the last whole step
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write a trajectory as extended XYZ
    #[arg(long, value_name = "FILE.xyz")]
    trace: Option<PathBuf>,
    /// Trace steps 0, K, 2K and so on
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..), requires = "trace")]
    every: u64,
    /// Write a row for each collision
    #[arg(long, value_name = "FILE.csv")]
    collisions: Option<PathBuf>,
    /// Limit --trace and --collisions to these ids, ranges with both ends, and named swarms, as in 0,7,100..200
    #[arg(long, value_name = "IDS", value_delimiter = ',', value_parser = selector, requires = "by_ball")]
    only: Vec<BallSelector>,
    /// Write a row for each step: energy, pressures, impulses and more
    #[arg(long, value_name = "FILE.csv")]
    series: Option<PathBuf>,
    /// Follow every path and count the balls that pass through an obstacle (always on for the naive engine)
    #[arg(long)]
    count_tunnelling: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Serialize)]
struct RunSummary {
    scene: String,
    /// At the end.
    balls: usize,
    width: f64,
    height: f64,
    periodic: [bool; 2],
    /// Of this run. `total_steps` includes those before a snapshot.
    steps: u64,
    total_steps: u64,
    /// In each step.
    substeps: u32,
    interrupted: bool,
    checksum: String,
    collisions: Collisions,
    squeezed: u64,
    pinned: u64,
    #[serde(flatten)]
    flow: Flow,
    /// At the end.
    asleep: usize,
    #[serde(skip)]
    is_settling: bool,
    energy_start: f64,
    energy_end: f64,
    max_overlap: f64,
    escaped: usize,
    tunnelled: Option<usize>,
    #[serde(skip)]
    any_obstacle: &'static str,
}

impl RunCommand {
    pub fn run(self) -> Result<(), Failure> {
        let options = self.engine.options()?;
        let save_format = self.check_outputs(options.engine)?;
        let scene = self.scene.open(&self.name)?;
        let flags = [
            (SAVE_FLAG, &self.save),
            ("--trace", &self.trace),
            ("--collisions", &self.collisions),
            ("--series", &self.series),
        ];
        let files = Output::create_all(flags, &scene.inputs())?;
        let (is_piping, [save, trace, collisions, series]) = (outputs::is_piping(&files), files);
        let progress = TerminalProgress::start();
        let built = self.scene.overrides.assemble(&scene)?;
        let (start_heights, start) = (built.start_heights(), built.state);
        if let (Some(StateFormat::Scene), Some(path)) = (save_format, &self.save) {
            let refusal = |cause| Failure::BadInput(format!("--save {}: {cause}", path.display()));
            scene_text::check_size(&start).map_err(refusal)?;
        }
        let steps = self.time.map_or(Ok(self.steps), |seconds| steps_in(seconds, start.settings().dt))?;
        let (first_step, energy_start) = (start.steps(), start.energy());
        let mut streams =
            Streams { trace, every: self.every, collisions, series, only: Selection::of(&self.only, &start)? };
        let mut world = World::new(&start, options)?;
        let begun = streams.begin(&start);
        drop(start);

        world.record_collisions(streams.collisions.is_some() || streams.series.is_some());
        let mut tunnels =
            (self.count_tunnelling || TunnelCheck::is_needed_for(options.engine)).then(TunnelCheck::default);
        let (mut counts, mut was_full) = (CollisionCounts::default(), false);
        progress.begin(scene.name(), steps);
        let stepped = world.on_own_threads(|world| {
            begun?;
            for taken in 1..=steps {
                let step = |world: &mut World, is_cancelled: CancelCheck| match &mut tunnels {
                    Some(tunnels) => tunnels.step(world, is_cancelled),
                    None => world.step_unless(is_cancelled),
                };
                let step_counts = watched_step(world, &progress, step)?;
                counts += step_counts;
                if world.is_full() && !std::mem::replace(&mut was_full, true) {
                    console::note(format_args!(
                        "warning: at step {}, {}",
                        world.steps(),
                        verdicts::full(world.settings())
                    ));
                }
                streams.add_step(world, taken, &step_counts)?;
                if save.is_none() && streams.is_unread() {
                    break;
                }
            }
            Ok::<_, Failure>(())
        });
        drop(progress);
        let interrupted = matches!(stepped, Err(Failure::Interrupted));
        // A wedge in the first step leaves nothing to keep, and older files should not give way to that.
        if stepped.is_err() && !interrupted && !streams.has_failed() && world.steps() == first_step {
            return stepped;
        }

        // The streams go first: dropping one that has filled the disk makes room for the save.
        let streamed = Failure::of_all(
            [streams.trace, streams.collisions, streams.series].into_iter().flatten().map(Output::finish),
        );
        let end = crate::measure::into_state(world);
        let appearance = Appearance {
            presentation: scene.presentation(),
            start_heights: (end.steps() > 0).then_some(start_heights),
        };
        let saved =
            Output::fill(save, |file| save_format.map_or(Ok(()), |format| format.write(&end, &appearance, file)));
        let audit = end.audit();
        let summary = RunSummary {
            scene: scene.name().into(),
            balls: end.balls().len(),
            width: end.settings().width,
            height: end.settings().height,
            periodic: end.settings().periodic,
            steps: end.steps() - first_step,
            total_steps: end.steps(),
            substeps: end.substeps(),
            interrupted,
            checksum: end.checksum().to_string(),
            collisions: counts.into(),
            squeezed: counts.squeezed,
            pinned: counts.pinned,
            flow: counts.into(),
            asleep: (0..end.balls().len()).filter(|&id| end.is_asleep(id)).count(),
            is_settling: end.is_settling(),
            energy_start,
            energy_end: audit.energy,
            max_overlap: audit.max_overlap,
            escaped: audit.escaped,
            tunnelled: tunnels.map(|tunnels| tunnels.count()),
            any_obstacle: end.obstacles.any_one(),
        };
        if matches!(save_format, Some(StateFormat::Csv | StateFormat::Xyz)) && audit.is_too_deep_for_a_start() {
            console::note("note: the saved balls overlap, so they load only with --separate; a .snap opens as it is");
        }
        let printed = console::print_result(self.json, &summary, &summary, is_piping);
        Failure::of_all([stepped, saved, streamed, printed])
    }

    /// Returns the format of `--save`.
    fn check_outputs(&self, engine: Engine) -> Result<Option<StateFormat>, Failure> {
        let refuse = |message: String| Err(Failure::BadInput(message));
        // A stream has no name to tell its format by.
        let format_of = |path: &Path, on_a_stream| {
            let is_stream =
                || matches!(outputs::destination(path), Ok(Destination::Stream { .. } | Destination::Special(_)));
            StateFormat::of(path).or_else(|| is_stream().then_some(on_a_stream))
        };
        let is_xyz = |path: &Path| format_of(path, StateFormat::Xyz) == Some(StateFormat::Xyz);
        if let Some(path) = self.trace.as_ref().filter(|path| !is_xyz(path)) {
            return refuse(format!("--trace {}: the name must end in .xyz", path.display()));
        }
        if engine == Engine::Naive && self.collisions.is_some() {
            return refuse("--collisions needs an exact engine: the naive one has no times for its collisions".into());
        }
        match self.save.as_ref().map(|path| (path, format_of(path, StateFormat::Csv))) {
            Some((path, None)) => refuse(format!("--save {}: {}", path.display(), StateFormat::UNKNOWN)),
            other => Ok(other.and_then(|(_, format)| format)),
        }
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Collisions { ball, rect, segment, wall, .. } = self.collisions;
        let [ball, rect, segment, wall] = [ball, rect, segment, wall].map(grouped);
        let (balls, steps) = (counted(self.balls, "ball"), counted(self.steps, "step"));
        writeln!(out, "{}: {balls}, {steps}{}", self.scene, verdicts::of_substeps(self.substeps))?;
        writeln!(out, "  checksum    {}", self.checksum)?;
        writeln!(out, "  collisions  {ball} ball, {rect} rect, {segment} segment, {wall} wall")?;
        for (name, text) in verdicts::exceptions(self.collisions.guarded, self.squeezed, self.pinned, self.flow) {
            writeln!(out, "  {name:<12}{text}")?;
        }
        if self.is_settling {
            writeln!(out, "  asleep      {} at the end", grouped(self.asleep))?;
        }
        writeln!(out, "  energy      {:?} at the start, {:?} at the end", self.energy_start, self.energy_end)?;
        write!(out, "  overlap     {} at worst, {} escaped", rounded(self.max_overlap), grouped(self.escaped))?;
        self.tunnelled.map_or(Ok(()), |count| write!(out, ", {} passed through {}", grouped(count), self.any_obstacle))
    }
}

//! `carom render`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::{DrawArgs, picture_size};
use super::capture::{Capture, Offscreen, ShotOptions};
use super::rehearsal;
use super::timeline::{PaceArgs, Timeline};
use crate::cli::args::{duration, steps_in};
use crate::cli::console::{self, TerminalProgress};
use crate::cli::failure::Failure;
use crate::cli::outputs::Output;
use crate::formats::lowercase_extension;
use crate::measure::Watcher;
use crate::render::{Gpu, Look, Movie, MovieFormat, write_png};
use crate::scene::Input;

const MOVIE_STEPS: u64 = 240;

#[derive(Args, Debug)]
pub struct RenderCommand {
    /// A built-in name, a scene file, a snapshot, or a table or XYZ file of balls
    #[arg(value_name = "SCENE")]
    name: PathBuf,
    /// A .png of the state after --steps, or a .gif or .mp4 of them
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many steps to take [default: 0 for a PNG, or 1 with --show; 240 for a movie]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Run for this many seconds of the world's time, in place of --steps
    #[arg(long, value_name = "SECONDS", value_parser = duration, allow_negative_numbers = true, conflicts_with = "steps")]
    time: Option<f64>,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = picture_size)]
    size: [u32; 2],
    /// Leave out all text
    #[arg(long)]
    plain: bool,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    draw: DrawArgs,
}

impl RenderCommand {
    pub fn run(self) -> Result<(), Failure> {
        let (format, flags) = (self.movie_format()?, &self.draw.look);
        let (pattern, scene) = (flags.pattern()?, self.draw.scene.open(&self.name)?);
        let (look, (world, start_heights)) = (flags.look(&scene)?, self.draw.start_world(&scene)?);
        let (dt, mut inputs) = (world.settings().dt, scene.inputs());
        let end = self.time.map_or(self.steps.unwrap_or(MOVIE_STEPS) as f64, |seconds| seconds / dt);
        let movie =
            format.map(|format| Ok::<_, Failure>((format, self.pace.timeline(format, end, dt)?))).transpose()?;
        let steps = match &movie {
            Some((_, timeline)) => timeline.end.ceil() as u64,
            None => self.steps_before_still(&look, dt)?,
        };
        let progress = TerminalProgress::start();
        inputs.extend(flags.picture.clone().map(Input::protected));
        let output = Output::create("--output", &self.output, &inputs)?;
        let offscreen = Offscreen::new(Gpu::headless(&self.draw.adapter.choice())?, self.size, !self.plain)?;

        let paint = pattern.map(|pattern| rehearsal::paint(&world, steps, &pattern, &progress)).transpose()?;
        let scale = format.map(|_| rehearsal::scale(&world, steps, look.color_by, &progress)).transpose()?;
        let options = ShotOptions { name: scene.name(), flags, look, scale, start_heights, paint };
        let mut capture = Capture::new(world, options, offscreen);
        progress.begin(scene.name(), steps);
        let outcome = match &movie {
            Some((format, timeline)) => self.write_movie(&mut capture, output, (*format, timeline), &progress),
            None => self.write_still(&mut capture, output, steps, &progress),
        };
        drop(progress);
        outcome?;

        let (world, adapter) = (&capture.world, capture.offscreen.gpu.describe());
        if self.json {
            let (file, checksum) = (self.output.to_string_lossy(), world.checksum().to_string());
            let timeline = movie.map(|(_, timeline)| timeline);
            return console::print_json_fields(json!({
                "file": file, "size": self.size, "frames": timeline.as_ref().map_or(1, |timeline| timeline.frames),
                "fps": timeline.map(|timeline| timeline.rate), "adapter": adapter,
                "balls": world.ball_count(), "steps": world.steps(), "substeps": world.substeps(),
                "checksum": checksum,
            }));
        }
        console::print(format_args!("wrote {} at step {}, drawn by {adapter}", self.output.display(), world.steps()))
    }

    /// `None` for a PNG.
    fn movie_format(&self) -> Result<Option<MovieFormat>, Failure> {
        let path = self.output.display();
        match (lowercase_extension(&self.output).as_str(), self.pace.any_given()) {
            ("gif", _) => Ok(Some(MovieFormat::Gif)),
            ("mp4", _) => Ok(Some(MovieFormat::Mp4)),
            ("png", None) => Ok(None),
            ("png", Some(flag)) => Err(Failure::BadInput(format!("{flag} is for a movie, and {path} is one picture"))),
            _ => Err(Failure::BadInput(format!("{path}: the name must end in .png, .gif or .mp4"))),
        }
    }

    fn steps_before_still(&self, look: &Look, dt: f64) -> Result<u64, Failure> {
        let given = self.time.map(|seconds| steps_in(seconds, dt)).transpose()?.or(self.steps);
        // A debug view shows the last step, so it needs one.
        Ok(given.unwrap_or(look.views.contains(&true).into()))
    }

    fn write_still(
        &self,
        capture: &mut Capture,
        mut output: Output,
        steps: u64,
        watcher: &dyn Watcher,
    ) -> Result<(), Failure> {
        let pixels = capture.shoot(steps as f64, watcher)?;
        output.write(|file| write_png(file, self.size, &pixels))?;
        output.finish()
    }

    /// A movie that is cut short is finished with the frames that it has.
    fn write_movie(
        &self,
        capture: &mut Capture,
        Output { path, file, .. }: Output,
        (format, timeline): (MovieFormat, &Timeline),
        watcher: &dyn Watcher,
    ) -> Result<(), Failure> {
        let failed = |error| Failure::writing(&path, error);
        let (mut movie, mut is_sound) = (Movie::begin(format, file, self.size, timeline.rate).map_err(failed)?, false);
        let outcome = (0..timeline.frames).try_for_each(|frame| {
            let added = movie.add_frame(capture.shoot(timeline.moment_of(frame), watcher)?);
            is_sound = added.is_ok();
            added.map_err(failed)
        });
        if is_sound {
            movie.finish().map_err(failed)?;
        }
        outcome
    }
}

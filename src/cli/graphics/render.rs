//! `carom render`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::json;

use super::args::{DrawArgs, picture_size};
use crate::cli::args::{duration, steps_in};
use crate::cli::console::{self, TerminalProgress};
use crate::cli::failure::Failure;
use crate::cli::outputs::Output;
use crate::engine::{TunnelCheck, World};
use crate::formats::lowercase_extension;
use crate::geometry::Rect;
use crate::measure::{MeasureError, Watcher, watched_step};
use crate::model::StartHeights;
use crate::render::{
    Camera, Canvas, ColorScale, Gpu, Look, Movie, Picture, Renderer, TextPainter, captions, write_png,
};

/// After this many steps a trail has faded away, so a PNG need not draw earlier ones.
const TRAIL_STEPS: u64 = 48;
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
    /// Steps for each frame of a movie [default: 1, or as many as keep a GIF to 50 frames a second]
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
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
    draw: DrawArgs,
}

/// A world, and the means to draw it.
struct Capture<'a> {
    command: &'a RenderCommand,
    name: String,
    /// As given by `--steps` or `--time`.
    steps: Option<u64>,
    look: Look,
    world: World,
    tunnels: TunnelCheck,
    /// Whether `tunnels` has the paths of the last step.
    has_paths: bool,
    scale: ColorScale,
    start_heights: StartHeights,
    gpu: Gpu,
    canvas: Canvas,
    renderer: Renderer,
    text: Option<TextPainter>,
}

impl RenderCommand {
    pub fn run(self) -> Result<(), Failure> {
        let extension = lowercase_extension(&self.output);
        if !["png", "gif", "mp4"].contains(&extension.as_str()) {
            let path = self.output.display();
            return Err(Failure::BadInput(format!("{path}: the name must end in .png, .gif or .mp4")));
        }
        let scene = self.draw.scene.open(&self.name)?;
        let (world, start_heights) = self.draw.start_world(&scene)?;
        let steps = self.time.map(|seconds| steps_in(seconds, world.settings().dt)).transpose()?.or(self.steps);
        let progress = TerminalProgress::start();
        let output = Output::create("--output", &self.output, &scene.inputs())?;
        let (gpu, format) = (Gpu::headless(&self.draw.adapter.choice())?, Canvas::FORMATS[0]);
        let mut capture = Capture {
            command: &self,
            name: scene.name().into(),
            steps,
            look: self.draw.look.look(&scene),
            scale: ColorScale::of(&world.world_view()),
            start_heights,
            world,
            tunnels: TunnelCheck::default(),
            has_paths: false,
            canvas: Canvas::new(&gpu, self.size, format)?,
            renderer: Renderer::new(&gpu, format),
            text: (!self.plain).then(|| TextPainter::new(&gpu, format)).transpose()?,
            gpu,
        };

        let outcome = if extension == "png" {
            capture.still(output, &progress)
        } else {
            capture.movie(output, extension == "gif", &progress)
        };
        drop(progress);
        let frames = outcome?;
        let (world, adapter) = (&capture.world, capture.gpu.describe());
        if self.json {
            let (file, checksum) = (self.output.to_string_lossy(), world.checksum().to_string());
            return console::print_json_fields(json!({
                "file": file, "size": self.size, "frames": frames, "adapter": adapter,
                "balls": world.ball_count(), "steps": world.steps(), "substeps": world.substeps(),
                "checksum": checksum,
            }));
        }
        console::print(format_args!("wrote {} at step {}, drawn by {adapter}", self.output.display(), world.steps()))
    }
}

impl Capture<'_> {
    /// Returns the number of frames, which is 1.
    fn still(&mut self, mut output: Output, progress: &TerminalProgress) -> Result<u64, Failure> {
        let look = self.look;
        // A debug view shows the last step, so it needs one.
        let steps = self.steps.unwrap_or(look.views.contains(&true).into());
        progress.begin(&self.name, steps);
        for left in (0..steps).rev() {
            if look.trails && left < TRAIL_STEPS {
                self.draw()?;
            }
            self.step(left == 0 || (look.trails && left < TRAIL_STEPS), progress)?;
        }
        self.draw()?;
        let pixels = self.canvas.read(&self.gpu)?;
        output.write(|file| write_png(file, self.command.size, &pixels))?;
        output.finish().map(|()| 1)
    }

    /// Returns the number of frames. A movie that is cut short is finished with those that it has.
    fn movie(&mut self, output: Output, is_gif: bool, progress: &TerminalProgress) -> Result<u64, Failure> {
        let Output { path, file, .. } = output;
        let (size, dt) = (self.command.size, self.world.settings().dt);
        let for_gif = ((Movie::LEAST_GIF_FRAME_SECONDS / dt).ceil() as u64).min(20);
        let every = self.command.every.unwrap_or(if is_gif { for_gif } else { 1 });
        let failed = |error| Failure::writing(&path, error);
        let mut movie = if is_gif { Movie::gif } else { Movie::mp4 }(file, size, every as f64 * dt).map_err(failed)?;
        let steps = self.steps.unwrap_or(MOVIE_STEPS);
        progress.begin(&self.name, steps);
        let (mut frames, mut is_damaged) = (0, false);
        let outcome = (0..=steps).try_for_each(|step| {
            let is_frame = step % every == 0 || step == steps;
            if step > 0 {
                self.step(is_frame || self.look.trails, progress)?;
            }
            if is_frame || self.look.trails {
                self.draw()?;
            }
            if is_frame {
                movie.add_frame(self.canvas.read(&self.gpu)?).inspect_err(|_| is_damaged = true).map_err(failed)?;
                frames += 1;
            }
            Ok(())
        });
        if frames > 0 && !is_damaged {
            movie.finish().map_err(failed)?;
        }
        outcome.map(|()| frames)
    }

    fn step(&mut self, will_be_seen: bool, progress: &TerminalProgress) -> Result<(), MeasureError> {
        let Self { world, tunnels, look, .. } = self;
        let is_checked = TunnelCheck::is_needed_for(world.options().engine);
        let is_wanted =
            look.needs_paths() || look.needs_turns(world.ball_count()) || self.command.draw.look.follow.is_some();
        self.has_paths = is_checked || (will_be_seen && is_wanted);
        watched_step(world, progress, |world, is_cancelled| {
            tunnels.step_with(world, is_checked, self.has_paths, is_cancelled)
        })
        .map(drop)
    }

    fn draw(&mut self) -> Result<(), Failure> {
        let Self { command, world, gpu, canvas, .. } = self;
        let world_view = world.world_view();
        self.scale.follow(ColorScale::of(&world_view));
        let selected = command.draw.look.follow.and_then(|id| world_view.balls.find(id));
        let [width, height] = command.size.map(f64::from);
        let line_width = (width.min(height) / 900.0).max(1.0);
        let strip = f64::from(captions::strip_height((width / line_width) as f32, 1)) * line_width;
        let strip = if command.plain { 0.0 } else { strip.min(height / 3.0).round() };
        let mut camera = Camera::fitting(&world_view.settings.bounds(), Rect::new(0.0, 0.0, width, height - strip));
        camera.scale *= command.draw.look.zoom;
        camera.center =
            selected.filter(|_| command.draw.look.zoom > 1.0).map_or(camera.center, |stored| stored.ball.position);
        let paths = self.has_paths.then_some(&self.tunnels.paths);
        let list_turns = || paths.into_iter().flat_map(|paths| paths.turns(world)).collect::<Vec<_>>();
        let turns = self.look.needs_turns(world.ball_count()).then(list_turns);
        let tunnelled: Vec<u32> = self.tunnels.culprits.iter().copied().collect();
        let picture = Picture {
            paths,
            turns: turns.as_deref(),
            tunnelled: &tunnelled,
            start_heights: Some(&self.start_heights),
            collisions: world.collisions(),
            selected,
            line_width,
            ..Picture::new(&world_view, camera, self.look, self.scale)
        };
        let drawn = self.renderer.upload(gpu, &picture);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.renderer.draw(gpu, &mut encoder, &picture, &canvas.texture, None);
        if let Some(text) = &mut self.text {
            text.caption(gpu, &mut encoder, &canvas.texture, &self.name, &picture, &drawn)?;
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(gpu.wait()?)
    }
}

//! A world that is stepped and drawn off screen.

use super::args::LookArgs;
use crate::cli::failure::Failure;
use crate::engine::{PathCorner, TunnelCheck, World};
use crate::geometry::Rect;
use crate::measure::{Watcher, watched_step};
use crate::model::StartHeights;
use crate::render::pace::steps_per_tick;
use crate::render::{Camera, Canvas, ColorScale, Gpu, Look, Paint, Picture, Renderer, TextPainter, captions};

/// After this many ticks a trail has faded away, so earlier ones need not be drawn.
const TRAIL_TICKS: f64 = 48.0;
/// Trails that follow the balls' turns are drawn at least this often, so that they fade evenly.
const STREAK_TICKS: f64 = 4.0;

/// How a world is to be shown.
pub struct ShotOptions<'a> {
    pub name: &'a str,
    pub flags: &'a LookArgs,
    pub look: Look,
    /// `None` if it is to suit each picture.
    pub scale: Option<ColorScale>,
    pub start_heights: StartHeights,
    pub paint: Option<Paint>,
}

/// What it is drawn with.
pub struct Offscreen {
    pub gpu: Gpu,
    canvas: Canvas,
    renderer: Renderer,
    text: Option<TextPainter>,
}

impl Offscreen {
    pub fn new(gpu: Gpu, size: [u32; 2], has_text: bool) -> Result<Self, Failure> {
        let format = Canvas::FORMATS[0];
        let (canvas, renderer) = (Canvas::new(&gpu, size, format)?, Renderer::new(&gpu, format));
        Ok(Self { text: has_text.then(|| TextPainter::new(&gpu, format)).transpose()?, gpu, canvas, renderer })
    }
}

pub struct Capture<'a> {
    pub world: World,
    pub options: ShotOptions<'a>,
    pub offscreen: Offscreen,
    /// Steps since it began.
    taken: u64,
    tunnels: TunnelCheck,
    /// Whether `tunnels` has the paths of the last step.
    has_paths: bool,
    /// As in a [`Picture`].
    turns: Vec<PathCorner>,
    generation: u64,
}

impl<'a> Capture<'a> {
    pub fn new(world: World, options: ShotOptions<'a>, offscreen: Offscreen) -> Self {
        let (taken, tunnels, has_paths, turns, generation) = Default::default();
        Self { world, options, offscreen, taken, tunnels, has_paths, turns, generation }
    }

    /// The pixels of a `moment`, in steps since it began. Moments must not go back.
    pub fn shoot(&mut self, moment: f64, watcher: &dyn Watcher) -> Result<Vec<u8>, Failure> {
        let (look, last) = (self.options.look, moment.ceil() as u64);
        let (tick, has_turns) = (steps_per_tick(self.world.settings().dt), look.needs_turns(self.world.ball_count()));
        let trail_start = last.saturating_sub(if look.trails { (TRAIL_TICKS * tick) as u64 } else { 0 });
        let stride = (if has_turns { STREAK_TICKS * tick } else { tick }).round() as u64;
        let is_inspected = look.needs_paths() || self.options.flags.follow.is_some() || moment.fract() > 0.0;
        // A trail must have a beginning: the last picture, or else one that is drawn for it.
        let mut trail_end = Some(self.taken).filter(|_| self.generation > 0 && self.taken >= trail_start);
        self.generation += u64::from(trail_end.is_none());
        while self.taken < last {
            let is_in_trail = self.taken >= trail_start;
            if is_in_trail && trail_end.is_none_or(|end| self.taken - end >= stride) {
                self.draw(1.0, false)?;
                trail_end = Some(self.taken);
            }
            self.step((is_in_trail && has_turns) || (self.taken + 1 == last && is_inspected), watcher)?;
            if is_in_trail && has_turns {
                self.turns.extend(self.tunnels.paths.turns(&self.world));
            }
        }
        if watcher.should_stop() {
            return Err(Failure::Interrupted);
        }
        self.draw(1.0 - (last as f64 - moment), true)?;
        Ok(self.offscreen.canvas.read(&self.offscreen.gpu)?)
    }

    fn step(&mut self, needs_paths: bool, watcher: &dyn Watcher) -> Result<(), Failure> {
        let is_checked = TunnelCheck::is_needed_for(self.world.options().engine);
        self.has_paths = is_checked || needs_paths;
        watched_step(&mut self.world, watcher, |world, is_cancelled| {
            self.tunnels.step_with(world, is_checked, needs_paths, is_cancelled)
        })?;
        self.taken += 1;
        Ok(())
    }

    /// Draws the moment at which `fraction` of the last step had passed. One that is not seen only adds to the trails.
    fn draw(&mut self, fraction: f64, is_seen: bool) -> Result<(), Failure> {
        let Self { world, options, offscreen: Offscreen { gpu, canvas, renderer, text }, tunnels, .. } = self;
        let (world_view, look, flags) = (world.world_view(), options.look, options.flags);
        let [width, height] = canvas.size().map(f64::from);
        let line_width = (width.min(height) / 900.0).max(1.0);
        let strip = f64::from(captions::strip_height((width / line_width) as f32, 1)) * line_width;
        let strip = if text.is_some() { strip.min(height / 3.0).round() } else { 0.0 };
        let fitted = Camera::fitting(&world_view.settings.bounds(), Rect::new(0.0, 0.0, width, height - strip));
        let camera =
            Camera { center: flags.center.unwrap_or(fitted.center), scale: fitted.scale * flags.zoom, ..fitted };
        let scale = options.scale.unwrap_or_else(|| ColorScale::for_coloring(&world_view, look.color_by));
        let tunnelled: Vec<u64> = tunnels.culprits.iter().copied().collect();
        let mut picture = Picture {
            paths: self.has_paths.then_some(&tunnels.paths),
            turns: look.needs_turns(world.ball_count()).then_some(&self.turns),
            generation: self.generation,
            tunnelled: &tunnelled,
            start_heights: Some(&options.start_heights),
            paint: options.paint.as_ref(),
            collisions: world.collisions(),
            selected: flags.follow.and_then(|id| world_view.find(id)),
            fraction,
            line_width,
            ..Picture::new(&world_view, camera, look, scale)
        };
        if let Some(followed) = picture.selected.filter(|_| flags.zoom > 1.0) {
            picture.camera.center = picture.position_of(&followed);
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let drawn = renderer.draw(gpu, &mut encoder, &picture, &canvas.texture);
        if let Some(text) = text.as_mut().filter(|_| is_seen) {
            text.caption(gpu, &mut encoder, &canvas.texture, options.name, &picture, &drawn)?;
        }
        gpu.queue.submit([encoder.finish()]);
        let shown = picture.time();
        self.turns.retain(|turn| turn.time > shown);
        Ok(gpu.wait()?)
    }
}

//! Packs the balls in view into instances, in parallel.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::Picture;
use super::coloring::BallColors;
use super::instance_buffer::layout_of;
use super::palette::Rgba;
use crate::engine::BallRun;
use crate::geometry::{Circle, Rect, Vec2};

/// Balls for one parallel task.
const TASK_BALLS: usize = 4096;
/// Only balls with a radius of fewer pixels than this may be thinned out.
const SPECK_RADIUS: f64 = 1.5;

/// A ball as shaders/balls.wgsl reads it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BallInstance {
    /// Centre and radius, in pixels.
    circle: [f32; 3],
    color: Rgba,
}

impl BallInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> =
        layout_of::<Self>(&wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4]);

    #[inline(always)]
    fn new(center: Vec2, radius: f64, color: Rgba) -> Self {
        Self { circle: [center.x as f32, center.y as f32, radius as f32], color }
    }
}

const _: () = assert!(size_of::<BallInstance>() == 16, "a ball costs 16 bytes a frame");

#[derive(Debug, Default)]
pub(super) struct BallPacker {
    /// It only grows, so that a frame does not pay for clearing it.
    buffer: Vec<BallInstance>,
    packed: usize,
}

impl BallPacker {
    pub fn instances(&self) -> &[BallInstance] {
        &self.buffer[..self.packed]
    }

    /// Packs the balls that may be in view. Returns `n` if only one speck in `n` was kept.
    pub fn pack(&mut self, picture: &Picture, colors: &BallColors) -> u32 {
        // Whatever is far off screen is skipped in bulk.
        let view = picture.camera.visible().grown(2.0 / picture.camera.scale);
        let runs = picture.runs_near(&view, TASK_BALLS);
        let count: usize = runs.iter().map(BallRun::len).sum();
        let thinning = picture.ball_budget.map_or(1, |budget| count.div_ceil(budget).next_power_of_two() as u32);
        self.buffer.resize(self.buffer.len().max(count), BallInstance::default());

        let mut rest = &mut self.buffer[..];
        let tasks: Vec<_> = runs.iter().zip(runs.iter().filter_map(|run| rest.split_off_mut(..run.len()))).collect();
        let tasks = tasks.into_par_iter().with_min_len(if count < 4 * TASK_BALLS { usize::MAX } else { 1 });
        let kept: Vec<usize> = tasks.map(|(run, out)| pack_run(picture, colors, run, thinning, out)).collect();

        let mut start = 0;
        self.packed = 0;
        for (run, kept) in runs.iter().zip(kept) {
            if start != self.packed {
                self.buffer.copy_within(start..start + kept, self.packed);
            }
            start += run.len();
            self.packed += kept;
        }
        let thinning = if self.packed < count { thinning } else { 1 };
        self.add_images(picture, colors);
        thinning
    }

    /// Adds the other side of each ball that lies across a seam.
    fn add_images(&mut self, picture: &Picture, colors: &BallColors) {
        let (seams, world) = (picture.world_view.settings.seams(), picture.world_view.settings.bounds());
        if !seams.exist() {
            return;
        }
        let (inside, in_view) = (seams.confined(&Rect::EVERYWHERE), picture.camera.visible().clamped_to(&world));
        for run in picture.world_view.balls.runs(usize::MAX, |extent| !inside.surrounds(&picture.reach_of(extent))) {
            for stored in run.iter() {
                let (center, radius) = (picture.position_of(&stored), stored.ball.radius);
                let images = seams.images().skip(1).take_while(|_| !inside.surrounds(&Rect::around(center, radius)));
                for center in images.map(|image| center + seams.shift_to(image)) {
                    if in_view.overlaps(&Rect::around(center, radius)) {
                        self.push(picture, Circle::new(center, radius), colors.color(&stored, run.tile));
                    }
                }
            }
        }
    }

    pub fn push(&mut self, Picture { camera, .. }: &Picture, circle: Circle, color: Rgba) {
        let instance = BallInstance::new(camera.pixel_of(circle.center), circle.radius * camera.scale, color);
        match self.buffer.get_mut(self.packed) {
            Some(place) => *place = instance,
            None => self.buffer.push(instance),
        }
        self.packed += 1;
    }
}

/// Returns how many instances it wrote. `thinning` is a power of two.
fn pack_run(picture: &Picture, colors: &BallColors, run: &BallRun, thinning: u32, out: &mut [BallInstance]) -> usize {
    let camera = picture.camera;
    // The specks that are kept stand in for the area of those that are not.
    let enlargement = f64::from(thinning).sqrt();
    let mut kept = 0;
    for stored in run.iter() {
        let mut radius = stored.ball.radius * camera.scale;
        if thinning > 1 && radius < SPECK_RADIUS {
            if stored.id & (thinning - 1) != 0 {
                continue;
            }
            radius *= enlargement;
        }
        out[kept] =
            BallInstance::new(camera.pixel_of(picture.position_of(&stored)), radius, colors.color(&stored, run.tile));
        kept += 1;
    }
    kept
}

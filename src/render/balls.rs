//! The balls on the GPU. One parallel pass takes them there from the store's columns, and they stay until they change.

use std::ops::{Deref, Range};

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wgpu::WriteOnly;

use super::coloring::BallColors;
use super::instance_buffer::{InstanceBuffer, layout_of};
use super::palette::Rgba;
use super::{Camera, ColorScale, Gpu, Look, Picture};
use crate::engine::BallRun;
use crate::geometry::{Rect, Vec2};
use crate::gpu::staging::Slot;

/// As in shaders/common.wgsl.
const SPECK_RADIUS: f64 = 0.564_189_6;
/// New balls are packed this many views beyond each side, so that a pause can be panned with no upload.
const VIEWS_AROUND: f64 = 2.0;
/// Within this many pixels of where they were packed, `f32` places the balls to a 256th of a pixel.
const EXACT_PIXELS: f64 = 32_768.0;

/// A ball as the shaders read it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BallInstance {
    /// Its centre from the middle of the view, and its radius, in the pixels of the camera that it was packed for.
    circle: [f32; 3],
    color: Rgba,
}

impl BallInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> =
        layout_of::<Self>(&wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4]);

    #[inline(always)]
    fn packed(camera: &Camera, center: Vec2, radius: f64, color: Rgba) -> Slot {
        let place = (center - camera.center) * camera.scale;
        bytemuck::cast(Self { circle: [place.x as f32, place.y as f32, (radius * camera.scale) as f32], color })
    }
}

#[derive(Default)]
pub(super) struct PackedBalls {
    pub instances: InstanceBuffer,
    packing: Option<Packing>,
    stretches: Vec<Stretch>,
}

/// What the instances were packed for.
struct Packing {
    contents: Option<Contents>,
    camera: Camera,
    /// Every ball that reaches into this was packed.
    area: Rect,
}

/// All that decides the instances, but for the camera.
#[derive(PartialEq)]
struct Contents {
    revision: u64,
    fraction: f64,
    look: Look,
    scale: ColorScale,
}

/// Consecutive instances, with bounds on them in world units.
struct Stretch {
    places: Range<usize>,
    reach: Rect,
    radii: [f64; 2],
}

impl PackedBalls {
    /// Packs the balls unless those on the GPU will do, and returns how many bytes that sent.
    pub fn update<'a>(
        &mut self,
        recorder: (&Gpu, &mut wgpu::CommandEncoder),
        picture: &Picture,
        colors: &impl Deref<Target = BallColors<'a>>,
    ) -> u64 {
        let &Picture { camera, fraction, look, scale, .. } = picture;
        let contents = picture.revision.map(|revision| Contents { revision, fraction, look, scale });
        let (view, world) = (in_view(&camera), picture.world_view.settings.bounds());
        let margin = match self.packing.as_ref().filter(|old| contents.is_some() && old.contents == contents) {
            Some(old) if old.suits(&camera, &view.clamped_to(&world)) => return 0,
            // The same balls are being explored, so all that can be placed exactly are worth packing.
            Some(_) => EXACT_PIXELS / camera.scale,
            None if contents.is_some() => VIEWS_AROUND * view.size().max_abs(),
            None => 0.0,
        };
        let area = view.grown(margin);
        self.packing = Some(Packing { contents, camera, area });
        self.pack(recorder, picture, colors, &area)
    }

    fn pack(
        &mut self,
        recorder: (&Gpu, &mut wgpu::CommandEncoder),
        picture: &Picture,
        colors: &BallColors,
        area: &Rect,
    ) -> u64 {
        let (runs, mut count) = (picture.runs_near(area), 0);
        let radii: Vec<[f64; 2]> = runs.par_iter().with_min_len(8).map(BallRun::radii).collect();
        let mut next_places = |length: usize| {
            count += length;
            count - length..count
        };
        self.stretches.clear();
        for (run, radii) in runs.iter().zip(radii) {
            self.stretches.push(Stretch {
                places: next_places(run.len()),
                reach: picture.reach_of(run.extent()),
                radii,
            });
        }
        let (images, radii) = seam_images(picture, colors, area);
        self.stretches.push(Stretch { places: next_places(images.len()), reach: Rect::EVERYWHERE, radii });

        let stretches = &self.stretches;
        self.instances.pack(recorder, count, |mut wanted, mut slots| {
            let mut index = stretches.partition_point(|stretch| stretch.places.end <= wanted.start);
            while !wanted.is_empty() {
                let places = &stretches[index].places;
                let own = wanted.start - places.start..wanted.end.min(places.end) - places.start;
                let own_slots;
                (own_slots, slots) = slots.split_at(own.len());
                wanted.start += own.len();
                match runs.get(index) {
                    Some(run) => pack_run(picture, colors, &run.part(own), own_slots),
                    None => own_slots.write_iter(images[own].iter().copied()),
                }
                index += 1;
            }
        })
    }

    /// `origin` and `scale` of `BallView` in shaders/common.wgsl.
    pub fn placement(&self, camera: &Camera) -> (Vec2, f64) {
        let packed = self.packing.as_ref().map_or(camera, |packing| &packing.camera);
        (camera.pixel_of(packed.center), camera.scale / packed.scale)
    }

    /// Whether any ball in view may be a speck. The two kinds overlap a little, since the shaders round otherwise.
    pub fn has_specks(&self, camera: &Camera) -> bool {
        self.stretches_in_view(camera).any(|stretch| stretch.radii[0] * camera.scale < 1.001 * SPECK_RADIUS)
    }

    /// The places of at least the balls in view that are circles.
    pub fn circles(&self, camera: &Camera) -> Vec<Range<usize>> {
        let mut all: Vec<Range<usize>> = Vec::new();
        for stretch in self.stretches_in_view(camera).filter(|own| own.radii[1] * camera.scale > 0.999 * SPECK_RADIUS) {
            match all.last_mut() {
                Some(last) if last.end == stretch.places.start => last.end = stretch.places.end,
                _ => all.push(stretch.places.clone()),
            }
        }
        all
    }

    fn stretches_in_view(&self, camera: &Camera) -> impl Iterator<Item = &Stretch> {
        let view = in_view(camera);
        self.stretches.iter().filter(move |stretch| stretch.reach.overlaps(&view))
    }
}

impl Packing {
    fn suits(&self, camera: &Camera, needed: &Rect) -> bool {
        self.area.surrounds(needed) && (camera.center - self.camera.center).max_abs() * camera.scale <= EXACT_PIXELS
    }
}

/// A ball outside this adds nothing to any pixel.
fn in_view(camera: &Camera) -> Rect {
    camera.visible().grown(2.0 / camera.scale)
}

fn pack_run(picture: &Picture, colors: &BallColors, run: &BallRun, slots: WriteOnly<[Slot]>) {
    let camera = picture.camera;
    // The usual case reads one column.
    if let (Some(radius), Some(ramp), true) = (run.shared_radius(), colors.speed_ramp(), picture.is_at_end_of_step()) {
        let motions = run.motions().iter();
        slots.write_iter(
            motions.map(|own| BallInstance::packed(&camera, own.position, radius, ramp.of_speed(own.velocity))),
        );
    } else {
        slots.write_iter(run.iter().map(|stored| {
            BallInstance::packed(
                &camera,
                picture.position_of(&stored),
                stored.ball.radius,
                colors.color(&stored, run.tile),
            )
        }));
    }
}

/// The other side of each ball that lies across a seam, and the least and the greatest of their radii.
fn seam_images(picture: &Picture, colors: &BallColors, area: &Rect) -> (Vec<Slot>, [f64; 2]) {
    let (seams, world) = (picture.world_view.settings.seams(), picture.world_view.settings.bounds());
    let (mut images, mut radii) = (Vec::new(), [f64::INFINITY, 0.0]);
    if !seams.exist() {
        return (images, radii);
    }
    let (inside, area) = (seams.confined(&Rect::EVERYWHERE), area.clamped_to(&world));
    for run in picture.world_view.balls.runs(|extent| !inside.surrounds(&picture.reach_of(extent))) {
        for stored in run.iter() {
            let (center, radius) = (picture.position_of(&stored), stored.ball.radius);
            let others = seams.images().skip(1).take_while(|_| !inside.surrounds(&Rect::around(center, radius)));
            for center in others.map(|image| center + seams.shift_to(image)) {
                if area.overlaps(&Rect::around(center, radius)) {
                    images.push(BallInstance::packed(&picture.camera, center, radius, colors.color(&stored, run.tile)));
                    radii = [radii[0].min(radius), radii[1].max(radius)];
                }
            }
        }
    }
    (images, radii)
}

//! Drawing a world, and reading the picture back.

use crate::engine::{Options, World, WorldView};
use crate::geometry::{Circle, Rect, Vec2};
use crate::render::palette::{FLOOR, Rgba};
use crate::render::*;
use crate::scene::Scene;

pub fn adapters() -> [Gpu; 2] {
    [wgpu::Backends::VULKAN, wgpu::Backends::GL]
        .map(|backends| Gpu::headless(&AdapterChoice { backends, name: None }).unwrap())
}

pub fn world(text: &str) -> World {
    World::new(&Scene::from_toml(text).unwrap().build().unwrap(), Options::default()).unwrap()
}

pub struct TestRenderer<'a> {
    gpu: &'a Gpu,
    canvas: Canvas,
    renderer: Renderer,
}

pub struct Screenshot {
    pub pixels: Vec<u8>,
    width: usize,
    camera: Camera,
    pub drawn: DrawStats,
}

impl<'a> TestRenderer<'a> {
    pub fn new(gpu: &'a Gpu, size: [u32; 2]) -> Self {
        Self::with_format(gpu, size, Canvas::FORMATS[0])
    }

    pub fn with_format(gpu: &'a Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        Self { gpu, canvas: Canvas::new(gpu, size, format).unwrap(), renderer: Renderer::new(gpu, format) }
    }

    pub fn render(&mut self, world: &World, adjust: impl FnOnce(&mut Picture)) -> Screenshot {
        self.render_view(&world.world_view(), |picture| adjust(picture))
    }

    /// `adjust` may lend the picture anything that lives as long as `world_view`.
    pub fn render_view<'p>(&mut self, world_view: &'p WorldView, adjust: impl FnOnce(&mut Picture<'p>)) -> Screenshot {
        let camera = Camera::fitting_target(&world_view.settings.bounds(), self.canvas.size());
        let mut picture = Picture::new(world_view, camera, Look::default(), ColorScale::of(world_view));
        adjust(&mut picture);
        let drawn = self.renderer.draw_alone(self.gpu, &picture, &self.canvas.texture);
        let pixels = self.canvas.read(self.gpu).unwrap();
        Screenshot { pixels, width: self.canvas.size()[0] as usize, camera: picture.camera, drawn }
    }
}

impl Screenshot {
    pub fn pixel(&self, x: usize, y: usize) -> Rgba {
        self.pixels[4 * (y * self.width + x)..][..4].try_into().unwrap()
    }

    pub fn at(&self, x: f64, y: f64) -> Rgba {
        let pixel = self.camera.pixel_of(Vec2::new(x, y));
        self.pixel(pixel.x as usize, pixel.y as usize)
    }

    #[track_caller]
    pub fn assert_color_at(&self, color: Rgba, places: &[[f64; 2]]) {
        places.iter().for_each(|&[x, y]| assert_color(self.at(x, y), color));
    }

    /// The share of a pixel that a colour covers, going by its light in a `channel` in which that colour is `full`.
    pub fn cover(&self, [x, y]: [usize; 2], channel: usize, full: u8) -> f64 {
        let [found, floor, full] =
            [self.pixel(x, y)[channel], FLOOR[channel], full].map(egui::ecolor::linear_f32_from_gamma_u8);
        f64::from((found - floor) / (full - floor))
    }

    /// The mean share of the pixels within `area` of the world that white balls cover.
    pub fn white_cover(&self, area: Rect) -> f64 {
        let Rect { left, top, right, bottom } = self.camera.pixels_of(&area).clamped_to(&self.camera.viewport);
        let pixels = (top as usize..bottom as usize).flat_map(|y| (left as usize..right as usize).map(move |x| [x, y]));
        pixels.clone().map(|pixel| self.cover(pixel, 1, u8::MAX)).sum::<f64>() / pixels.count() as f64
    }

    /// The area and the centre of a blob of `color` near `circle`, in world units, counting partly covered pixels.
    pub fn measure(&self, circle: Circle, channel: usize, full: u8) -> (f64, Vec2) {
        let area = self.camera.pixels_of(&Rect::around(circle.center, circle.radius)).grown(3.0);
        let (mut total, mut moment) = (0.0, Vec2::ZERO);
        for y in area.top as usize..area.bottom as usize {
            for x in area.left as usize..area.right as usize {
                let share = self.cover([x, y], channel, full);
                total += share;
                moment += Vec2::new(x as f64 + 0.5, y as f64 + 0.5) * share;
            }
        }
        (total / self.camera.scale.powi(2), self.camera.point_at(moment * (1.0 / total)))
    }
}

#[track_caller]
pub fn assert_color(found: Rgba, expected: Rgba) {
    let is_close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
    assert!(is_close, "{found:?} is not {expected:?}");
}

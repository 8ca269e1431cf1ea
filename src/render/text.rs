//! Draws text and controls that egui has laid out.

use egui::{Align2, Color32, Ui};

use super::pipelines::begin_pass;
use super::{DrawStats, Gpu, GpuError, Picture, captions};
use crate::report::figures::{counted, grouped};

pub struct TextPainter {
    pub context: egui::Context,
    renderer: egui_wgpu::Renderer,
}

impl TextPainter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self, GpuError> {
        let renderer = gpu.guard(|| egui_wgpu::Renderer::new(&gpu.device, format, Default::default()))?;
        Ok(Self { context: Self::styled_context(), renderer })
    }

    pub fn styled_context() -> egui::Context {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            // A picture in a file has no time for anything to fade in.
            style.animation_time = 0.0;
            style.spacing.scroll =
                egui::style::ScrollStyle { dormant_handle_opacity: 0.7, ..egui::style::ScrollStyle::thin() };
            style.interaction.selectable_labels = false;
            style.visuals.panel_fill = Color32::from_rgb(22, 26, 36);
            style.visuals.window_fill = style.visuals.panel_fill;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        });
        context
    }

    /// Records the drawing of `output` over `target`, and takes its shapes and textures.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        output: &mut egui::FullOutput,
    ) -> Result<(), GpuError> {
        let Gpu { device, queue, .. } = gpu;
        let recorded = gpu.guard(|| {
            for (id, changes) in output.textures_delta.set.drain() {
                changes.iter().for_each(|change| self.renderer.update_texture(device, queue, id, change));
            }
            let screen = egui_wgpu::ScreenDescriptor {
                size_in_pixels: [target.width(), target.height()],
                pixels_per_point: output.pixels_per_point,
            };
            let meshes = self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
            // It returns commands only for paint callbacks, and there are none.
            self.renderer.update_buffers(device, queue, encoder, &meshes, &screen);
            let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Load).forget_lifetime();
            self.renderer.render(&mut pass, &meshes, &screen);
            output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        });
        // After a failure some are left, and egui asserts that none are dropped.
        output.textures_delta.clear();
        recorded
    }

    /// Records the caption and the legends of a picture that has no window, in the space under its viewport.
    pub fn caption(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        name: &str,
        picture: &Picture,
        drawn: &DrawStats,
    ) -> Result<(), GpuError> {
        self.context.set_pixels_per_point(picture.line_width as f32);
        let size = egui::vec2(target.width() as f32, target.height() as f32) / picture.line_width as f32;
        let area = egui::Rect::from_min_size(egui::Pos2::ZERO, size);
        let input = || egui::RawInput {
            screen_rect: Some(area),
            max_texture_side: Some(gpu.max_side() as usize),
            ..Default::default()
        };
        let lay_out = |ui: &mut Ui| {
            let world_view = picture.world_view;
            let title =
                format!("{name}   {}   step {}", counted(world_view.balls.len(), "ball"), grouped(world_view.steps));
            let (world, strip) =
                area.split_top_bottom_at_y((picture.camera.viewport.bottom / picture.line_width) as f32);
            captions::strip(ui, strip, &title, picture, drawn);
            let omissions: Vec<_> = captions::omissions(picture, drawn).collect();
            if !omissions.is_empty() {
                captions::card(ui, world, Align2::LEFT_TOP, |ui| drop(ui.strong(omissions.join("\n"))));
            }
        };
        // egui measures a floating card in one pass, and places it in the next.
        let mut output = self.context.run_ui(input(), lay_out);
        output.append(self.context.run_ui(input(), lay_out));
        self.paint(gpu, encoder, target, &mut output)
    }
}

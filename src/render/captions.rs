//! Text over a picture, laid out by egui: the legends, and a caption.

use egui::{Align2, Color32, Ui};

use super::palette::{self, Rgba};
use super::pipelines::begin_pass;
use super::{DebugView, Drawn, Gpu, GpuError, Picture};
use crate::report::figures::{counted, grouped, rounded};

/// Lays out and draws egui's output.
pub struct TextPainter {
    pub context: egui::Context,
    renderer: egui_wgpu::Renderer,
}

impl TextPainter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self, GpuError> {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            // A picture in a file has no time for anything to fade in.
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
            style.visuals.panel_fill = Color32::from_rgb(22, 26, 36);
            style.visuals.window_fill = style.visuals.panel_fill;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        });
        let renderer = gpu.guard(|| egui_wgpu::Renderer::new(&gpu.device, format, Default::default()))?;
        Ok(Self { context, renderer })
    }

    /// Records the drawing of `output` over `target`, and takes its shapes and textures.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        output: &mut egui::FullOutput,
    ) -> Result<(), GpuError> {
        let recorded = gpu.guard(|| self.record(gpu, encoder, target, output));
        // After a failure some are left, and egui asserts that none are dropped.
        output.textures_delta.clear();
        recorded
    }

    fn record(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        output: &mut egui::FullOutput,
    ) {
        let Gpu { device, queue, .. } = gpu;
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
        let view = target.create_view(&Default::default());
        self.renderer.render(
            &mut begin_pass(encoder, &view, wgpu::LoadOp::Load, None).forget_lifetime(),
            &meshes,
            &screen,
        );
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }

    /// Records the caption and the legends of a picture that has no window.
    pub fn caption(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        name: &str,
        picture: &Picture,
        drawn: &Drawn,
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
            let sight = picture.sight;
            let title = format!("{name}   {}   step {}", counted(sight.balls.len(), "ball"), grouped(sight.steps));
            card(ui, area, Align2::LEFT_TOP, |ui| drop(ui.strong(title)));
            legends(ui, area, picture, drawn);
        };
        // egui measures a floating card in one pass, and places it in the next.
        let mut output = self.context.run_ui(input(), lay_out);
        output.append(self.context.run_ui(input(), lay_out));
        self.paint(gpu, encoder, target, &mut output)
    }
}

/// A dark card in one corner of `area`, which the pointer passes through.
pub fn card(ui: &Ui, area: egui::Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let floating = egui::Area::new(egui::Id::unique(("card", corner))).interactable(false).fade_in(false);
    floating.pivot(corner).fixed_pos(corner.pos_in_rect(&area.shrink(10.0))).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::Frame::new().fill(Color32::from_black_alpha(235)).corner_radius(5).inner_margin(7).show(ui, contents);
    });
}

/// Explains the colours, and says what had to be left out.
pub fn legends(ui: &Ui, area: egui::Rect, picture: &Picture, drawn: &Drawn) {
    let color_by = picture.look.color_by;
    let colors = picture.scale.legend(color_by, picture.sight);
    let grid = drawn.notes.fullest_cell.zip(picture.sight.cell_size);
    let remarks = [
        drawn.notes.needs_zoom.then(|| "Zoom in to see the debug view".to_owned()),
        (drawn.thinning > 1).then(|| format!("Drawing 1 in {} of the smallest balls", drawn.thinning)),
        (picture.look.shows(DebugView::Grid) && picture.sight.cell_size.is_none())
            .then(|| "No grid has been built".into()),
    ];
    if colors.is_none() && grid.is_none() && remarks.iter().all(Option::is_none) {
        return;
    }
    card(ui, area, Align2::RIGHT_BOTTOM, |ui| {
        if let Some((title, ends)) = colors {
            ramp(ui, title, ends, |share| color_by.shade(share));
        }
        if let Some((fullest, size)) = grid {
            ramp(
                ui,
                &format!("balls in a cell of {}", rounded(size)),
                ["0".into(), fullest.to_string()],
                palette::heat,
            );
        }
        for remark in remarks.into_iter().flatten() {
            ui.label(remark);
        }
    });
}

fn ramp(ui: &mut Ui, title: &str, [low, high]: [String; 2], shade: impl Fn(f64) -> Rgba) {
    const STOPS: u32 = 24;
    let (rect, _) = ui.allocate_exact_size(egui::vec2(190.0, 24.0), egui::Sense::hover());
    let mut mesh = egui::Mesh::default();
    for stop in 0..=STOPS {
        let share = f64::from(stop) / f64::from(STOPS);
        let ([red, green, blue, _], x) = (shade(share), rect.left() + rect.width() * share as f32);
        for y in [rect.top(), rect.top() + 8.0] {
            mesh.colored_vertex(egui::pos2(x, y), Color32::from_rgb(red, green, blue));
        }
    }
    (0..2 * STOPS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
    for (corner, text) in
        [(Align2::LEFT_BOTTOM, low.as_str()), (Align2::CENTER_BOTTOM, title), (Align2::RIGHT_BOTTOM, &high)]
    {
        ui.painter().text(
            corner.pos_in_rect(&rect),
            corner,
            text,
            egui::FontId::proportional(11.5),
            ui.visuals().text_color(),
        );
    }
}

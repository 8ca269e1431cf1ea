//! The plots of the panel.

use std::collections::VecDeque;

use egui::{Color32, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, LineStyle, Plot, Points, VLine};

use crate::engine::{Phase, WorldView};
use crate::model::Ball;
use crate::report::PHASE_COLORS;
use crate::report::figures::rounded;
use crate::viewer::simulation::{CellCurve, CellPoint};
use crate::viewer::stats::{HISTORY, PhaseTimes};

const BEST_COLOR: Color32 = Color32::from_rgb(110, 230, 140);
const SLIDER_COLOR: Color32 = Color32::from_rgb(255, 92, 205);
const SPEED_BINS: usize = 28;

/// A small plot that only shows.
fn plot(name: &str) -> Plot<'_> {
    let fixed = Plot::new(name).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    fixed
        .height(54.0)
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .set_margin_fraction(egui::vec2(0.0, 0.03))
}

fn line(points: Vec<[f64; 2]>, color: Color32) -> Line<'static> {
    Line::new("", points).color(color).width(1.5).allow_hover(false)
}

/// The report's colour, made lighter for a dark panel.
pub(super) fn phase_color(phase: Phase) -> Color32 {
    let [red, green, blue] = PHASE_COLORS[phase as usize];
    Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.15)
}

/// A stacked bar for each recent batch of steps, the newest on the right.
pub(super) fn step_times(ui: &mut Ui, history: &VecDeque<PhaseTimes>) {
    // One step that the system interrupted must not flatten all the others.
    let mut totals: Vec<f64> = history.iter().map(|phases| phases.iter().sum()).collect();
    totals.sort_by(f64::total_cmp);
    let top = totals.get(totals.len() * 9 / 10).map_or(1.0, |total| (1.3 * total).max(1e-6));
    let mut bars = Vec::new();
    for (age, phases) in history.iter().enumerate() {
        let mut base = 0.0;
        for (phase, &time) in Phase::ALL.into_iter().zip(phases).filter(|&(_, &time)| time > top / 100.0) {
            let bar = Bar::new(-(age as f64), time).base_offset(base).width(1.0);
            bars.push(bar.fill(phase_color(phase)).stroke(egui::Stroke::NONE));
            base += time;
        }
    }
    let shown = plot("step times").show(ui, |plot| {
        plot.set_plot_bounds_x(-(HISTORY as f64)..=0.5);
        plot.set_plot_bounds_y(0.0..=top);
        plot.bar_chart(BarChart::new("", bars).color(Color32::GRAY).allow_hover(false));
    });
    let meaning = format!("The time of each recent step, up to {} ms, with the newest on the right", rounded(top));
    shown.response.on_hover_text(meaning);
}

/// The greatest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not above `limit`.
fn round_number_below(limit: f64) -> f64 {
    let decade = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0].into_iter().map(|factor| factor * decade).find(|&number| number <= limit).unwrap_or(decade)
}

/// Step time against cell size, on a logarithmic axis. Returns the size that was clicked, if one was.
pub(super) fn cell_sizes(ui: &mut Ui, curve: &CellCurve, is_whole: bool, slider: f64) -> Option<f64> {
    let best = curve.best()?;
    let parts = [("step", Color32::WHITE), ("grid", phase_color(Phase::Grid)), ("scan", phase_color(Phase::Scan))];
    let slowest = curve.points.iter().map(|point| point.step_ms).fold(0.0, f64::max);
    let [first, last] = [curve.points.first()?, curve.points.last()?].map(|point| point.size.log2());
    let mark = |value, step_size| GridMark { value, step_size };
    let octaves = |GridInput { bounds: (low, high), .. }| {
        (low.ceil() as i32..=high as i32).map(|value| mark(value.into(), 1.0)).collect()
    };
    let frame = plot("cell sizes").height(130.0).show_axes(true).show_grid(true).grid_color(Color32::from_gray(70));
    let frame = frame.custom_y_axes(vec![AxisHints::new_y().label_spacing(12.0..=16.0).min_thickness(24.0)]);
    let frame = frame.y_grid_spacer(|input| {
        let step_size = round_number_below(input.bounds.1 / 2.0);
        (0..=(input.bounds.1 / step_size) as u8).map(|index| mark(f64::from(index) * step_size, step_size)).collect()
    });
    let frame = frame.grid_spacing(8.0..=24.0).x_grid_spacer(octaves);
    let sizes =
        AxisHints::new_x().label_spacing(10.0..=20.0).formatter(|mark, _| (mark.value.exp2() as f32).to_string());
    let frame = frame.custom_x_axes(vec![sizes]);
    let shown = frame.show(ui, |plot| {
        plot.set_plot_bounds_x(first.min(slider.log2()) - 0.2..=last.max(slider.log2()) + 0.2);
        plot.set_plot_bounds_y(0.0..=(1.1 * slowest).min(3.0 * best.step_ms).max(1e-6));
        for (part, (_, color)) in parts.into_iter().enumerate() {
            let at = |point: &CellPoint| [point.size.log2(), [point.step_ms, point.grid_ms, point.scan_ms][part]];
            plot.line(line(curve.points.iter().map(at).collect(), color));
        }
        plot.vline(
            VLine::new("", slider.log2()).color(SLIDER_COLOR).style(LineStyle::dashed_dense()).allow_hover(false),
        );
        if is_whole {
            plot.points(
                Points::new("", [best.size.log2(), best.step_ms]).color(BEST_COLOR).radius(4.0).allow_hover(false),
            );
        }
        plot.pointer_coordinate().and_then(|point| curve.nearest_size(point.x.exp2()))
    });
    ui.horizontal(|ui| {
        for (name, color) in parts.into_iter().chain([("best", BEST_COLOR), ("slider", SLIDER_COLOR)]) {
            ui.label(RichText::new(name).size(11.5).color(color));
        }
        ui.label(RichText::new("ms by cell size").size(11.5).weak());
    });
    let meaning = "The time of a step, and of two of its phases, in each size's fastest round. Click to use a size";
    shown.inner.filter(|_| shown.response.on_hover_text(meaning).clicked())
}

/// The speeds of a sample of the balls, against what a gas of their masses and energy would have.
pub(super) fn speeds(ui: &mut Ui, world_view: &WorldView, top_speed: f64) {
    let balls: Vec<Ball> = world_view.balls.sample(4096).map(|stored| stored.ball).collect();
    let (count, range) = (balls.len().max(1) as f64, 1.3 * top_speed);
    let width = range / SPEED_BINS as f64;
    let mut density = [0.0; SPEED_BINS];
    for ball in &balls {
        if let Some(bin) = density.get_mut((ball.velocity.length() / width) as usize) {
            *bin += 1.0 / (count * width);
        }
    }
    let bar = |(bin, height): (usize, f64)| Bar::new((bin as f64 + 0.5) * width, height).width(0.8 * width);
    let bars =
        BarChart::new("", density.into_iter().enumerate().map(bar).collect()).color(Color32::from_rgb(86, 180, 233));

    // In two dimensions the temperature is the mean kinetic energy, and each mass has a Rayleigh distribution.
    let temperature = balls.iter().map(|ball| 0.5 * ball.mass * ball.velocity.dot(ball.velocity)).sum::<f64>() / count;
    let spreads: Vec<f64> = balls.iter().step_by(balls.len() / 128 + 1).map(|ball| temperature / ball.mass).collect();
    let maxwell = |speed: f64| {
        spreads.iter().map(|spread| speed / spread * (-speed * speed / (2.0 * spread)).exp()).sum::<f64>()
            / spreads.len() as f64
    };
    let curve: Vec<[f64; 2]> = (0..=56)
        .map(|index| f64::from(index) / 56.0 * range)
        .map(|speed| [speed, maxwell(speed)])
        .filter(|[_, y]| y.is_finite())
        .collect();

    let meaning = "How many balls have each speed. The curve is what a gas in equilibrium with this energy would have";
    let title = format!("Speeds from 0 to {}, and Maxwell's curve", rounded(range));
    ui.label(RichText::new(title).size(11.5).weak()).on_hover_text(meaning);
    let shown = plot("speeds").show(ui, |plot| {
        plot.bar_chart(bars.allow_hover(false));
        plot.line(line(curve, Color32::from_rgb(230, 159, 0)));
    });
    shown.response.on_hover_text(meaning);
}

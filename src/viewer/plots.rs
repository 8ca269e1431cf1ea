//! The two plots of the panel.

use std::collections::VecDeque;

use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, Line, Plot};

use super::meters::{HISTORY, PARTS};
use crate::engine::{Phase, Sight};
use crate::model::Ball;
use crate::report::PHASE_COLORS;
use crate::report::figures::rounded;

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

/// A stacked bar for each recent frame, the newest on the right.
pub(super) fn frame_times(ui: &mut Ui, history: &VecDeque<[f64; PARTS]>) {
    let color = |part: usize| Color32::from_rgb(PHASE_COLORS[part][0], PHASE_COLORS[part][1], PHASE_COLORS[part][2]);
    let longest = history.iter().map(|parts| parts.iter().sum()).fold(0.0, f64::max);
    ui.small(format!("Time of each frame by phase, up to {} ms", rounded(longest)));
    let mut bars = Vec::new();
    for (age, parts) in history.iter().enumerate() {
        let mut base = 0.0;
        for (part, &time) in parts.iter().enumerate().filter(|&(_, &time)| time > longest / 100.0) {
            bars.push(
                Bar::new(-(age as f64), time).base_offset(base).width(1.0).fill(color(part)).stroke(egui::Stroke::NONE),
            );
            base += time;
        }
    }
    plot("frame times")
        .include_x(-(HISTORY as f64))
        .show(ui, |plot| plot.bar_chart(BarChart::new("", bars).color(Color32::GRAY).allow_hover(false)));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 7.0;
        for (part, name) in Phase::ALL.into_iter().map(Phase::name).chain(["draw"]).enumerate() {
            ui.label(RichText::new(name.replace('_', " ")).size(11.0).color(color(part)));
        }
    });
}

/// The speeds of a sample of the balls, against what a gas of their masses and energy would have.
pub(super) fn speeds(ui: &mut Ui, sight: &Sight, top_speed: f64) {
    let balls: Vec<Ball> = sight.balls.sample(4096).map(|stored| stored.ball).collect();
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

    ui.small(format!("Speeds from 0 to {}, and Maxwell's curve", rounded(range)));
    plot("speeds").show(ui, |plot| {
        plot.bar_chart(bars.allow_hover(false));
        plot.line(Line::new("", curve).color(Color32::from_rgb(230, 159, 0)).width(1.5).allow_hover(false));
    });
}

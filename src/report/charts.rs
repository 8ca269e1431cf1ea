//! The charts of the HTML page, as inline SVG.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::figures::{abbreviated, rounded};
use super::{PHASE_COLORS, phase_names, phases_in_order};
use crate::geometry::{Rect, Segment, Vec2};
use crate::measure::{Measurement, Occupancy};
use crate::model::{Ball, State};

pub(super) const CELL_AXIS: &str = "cell size (world units)";
const SIZE: (u32, u32) = (560, 340);
const FONT: (&str, u32) = ("sans-serif", 15);
/// More balls than this would make the page large, and each too small to see.
const PICTURE_BALLS: f64 = 2000.0;

pub(super) type Chart = Result<String, DrawingAreaErrorKind<std::io::Error>>;
type DrawResult = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A named run of points.
pub(super) struct Series {
    pub label: String,
    pub points: Vec<(f64, f64)>,
}

fn color(index: usize) -> RGBColor {
    let [red, green, blue] = PHASE_COLORS[index % PHASE_COLORS.len()];
    RGBColor(red, green, blue)
}

fn svg(size: (u32, u32), draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> DrawResult) -> Chart {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, size).into_drawing_area();
    draw(&area)?;
    area.present()?;
    drop(area);
    Ok(text)
}

fn axes<'a, 'b, 'c>(area: &'a DrawingArea<SVGBackend<'c>, Shift>) -> ChartBuilder<'a, 'b, SVGBackend<'c>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(12).x_label_area_size(42).y_label_area_size(68);
    builder
}

/// A light mesh with both axes named. A macro, because each kind of axis is a type of its own.
macro_rules! draw_mesh {
    ($chart:expr, $names:expr, $x_label:expr) => {
        ($chart.configure_mesh().light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.08)).label_style(FONT))
            .x_desc($names[0])
            .y_desc($names[1])
            .x_label_formatter(&$x_label)
            .y_label_formatter(&|&y| short(y))
            .draw()?
    };
}

macro_rules! draw_legend {
    ($chart:expr) => {
        ($chart.configure_series_labels().position(SeriesLabelPosition::UpperMiddle))
            .background_style(WHITE.mix(0.85))
            .label_font(FONT)
            .draw()?
    };
}

/// A tick label without trailing zeros.
fn short(value: f64) -> String {
    let text = abbreviated(value);
    let (number, prefix) = text.split_once(' ').unwrap_or((&text, ""));
    let has_decimals = number.contains('.') && !number.contains('e');
    format!("{}{prefix}", if has_decimals { number.trim_end_matches('0').trim_end_matches('.') } else { number })
}

fn swatch(color: RGBColor) -> impl Fn((i32, i32)) -> Rectangle<(i32, i32)> {
    move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], color.filled())
}

/// Up to ten ticks among the values that were measured.
fn ticks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let gap = (values[values.len() - 1] / values[0]).powf(0.09);
    values.dedup_by(|next, kept| *next <= *kept * gap);
    values
}

/// Curves over a logarithmic x axis. They need at least one point, and x above 0.
pub(super) fn curves(names: [&str; 2], curves: &[Series]) -> Chart {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let bounds = Rect::bounding(points().map(|&(x, y)| Vec2::new(x, y)));
    svg(SIZE, |area| {
        let x = (bounds.left / 1.1..bounds.right * 1.1).log_scale().with_key_points(ticks(points().map(|&(x, _)| x)));
        let mut chart = axes(area).build_cartesian_2d(x, 0.0..(bounds.bottom * 1.15).max(1e-9))?;
        draw_mesh!(chart, names, |&x| short(x));
        for (curve, color) in curves.iter().zip((0..).map(color)) {
            let line = LineSeries::new(curve.points.iter().copied(), color.filled().stroke_width(2)).point_size(3);
            chart.draw_series(line)?.label(&curve.label).legend(swatch(color));
        }
        if curves.len() > 1 {
            draw_legend!(chart);
        }
        Ok(())
    })
}

/// The step time against the cell size, stacked by phase. `curve` is in order of cell size, and not empty.
pub(super) fn phases_by_cell_size(curve: &[(f64, &Measurement)]) -> Chart {
    let slowest = curve.iter().map(|(_, result)| result.step_ms.mean).fold(0.0, f64::max);
    svg(SIZE, |area| {
        let sizes = ticks(curve.iter().map(|&(size, _)| size));
        let x = (curve[0].0..curve[curve.len() - 1].0).log_scale().with_key_points(sizes);
        let mut chart = axes(area).build_cartesian_2d(x, 0.0..slowest * 1.1)?;
        draw_mesh!(chart, [CELL_AXIS, "ms a step"], |&x| short(x));
        // The tallest stack goes first, so that the lower ones cover its foot.
        for (index, name) in phase_names().enumerate().collect::<Vec<_>>().into_iter().rev() {
            let top = |result| phases_in_order(result).take(index + 1).map(|(_, time)| time).sum::<f64>();
            let tops = curve.iter().map(|&(size, result)| (size, top(result)));
            chart.draw_series(AreaSeries::new(tops, 0.0, color(index)))?.label(name).legend(swatch(color(index)));
        }
        draw_legend!(chart);
        Ok(())
    })
}

/// One step's time, a bar for each phase.
pub(super) fn phases(result: &Measurement) -> Chart {
    let phases: Vec<_> = phases_in_order(result).map(|(name, time)| (name.to_owned(), time)).collect();
    bars(["phase", "ms a step"], &phases, color)
}

/// The share of the cells that hold each number of balls.
pub(super) fn occupancy(occupancy: &Occupancy) -> Chart {
    let width = occupancy.worst / 12 + 1;
    let cells: f64 = occupancy.histogram.iter().map(|&(_, cells)| cells as f64).sum();
    let label = |bin: usize| format!("{}{}", bin * width, if width > 1 { "+" } else { "" });
    let mut bins: Vec<_> = (0..=occupancy.worst / width).map(|bin| (label(bin), 0.0)).collect();
    for &(balls, count) in &occupancy.histogram {
        bins[balls / width].1 += 100.0 * count as f64 / cells;
    }
    bars(["balls in a cell", "% of cells"], &bins, |_| color(0))
}

fn bars(names: [&str; 2], bars: &[(String, f64)], color: impl Fn(usize) -> RGBColor) -> Chart {
    let tallest = bars.iter().map(|&(_, height)| height).fold(1e-9, f64::max);
    svg(SIZE, |area| {
        // Ten units to a bar, with its label in the middle.
        let middles = (0..bars.len()).map(|index| 10 * index + 5).collect();
        let mut chart =
            axes(area).build_cartesian_2d((0..10 * bars.len()).with_key_points(middles), 0.0..tallest * 1.1)?;
        draw_mesh!(chart, names, |&x: &usize| bars[x / 10].0.clone());
        let bar = |(index, &(_, height)): (usize, &(String, f64))| {
            Rectangle::new([(10 * index + 1, 0.0), (10 * index + 9, height)], color(index).filled())
        };
        chart.draw_series(bars.iter().enumerate().map(bar)).map(drop)
    })
}

/// A picture of a scene, or of a part of a large one, and its caption. It needs no graphics adapter.
pub(super) fn scene(state: &State) -> (Chart, String) {
    // The back end draws at whole numbers, so draw large and let the page scale it down.
    const CANVAS: f64 = 5600.0;
    let (world, balls) = (state.settings().bounds(), state.balls());
    let mut view = world;
    if balls.len() as f64 > PICTURE_BALLS {
        let middle = balls.iter().fold(Vec2::ZERO, |sum, ball| sum + ball.position) * (1.0 / balls.len() as f64);
        let mut distances: Vec<f64> = balls.iter().map(|ball| (ball.position - middle).max_abs()).collect();
        let reach = *distances.select_nth_unstable_by(PICTURE_BALLS as usize, f64::total_cmp).1;
        let half = Vec2::new(1.28, 0.78) * reach;
        view = Rect::spanning(middle - half, middle + half).clamped_to(&world);
    }
    let scale = CANVAS / view.width().max(view.height() * f64::from(SIZE.0) / f64::from(SIZE.1));
    let pixel = |point: Vec2| (((point.x - view.left) * scale) as i32, ((point.y - view.top) * scale) as i32);
    let size = view.size() * scale;
    let picture = svg(((size.x as u32).max(1), (size.y as u32).max(1)), |area| {
        area.fill(&RGBColor(16, 20, 30))?;
        let seams = state.settings().seams();
        let shifts = || seams.images().map(|image| seams.shift_to(image));
        let rects = state.rects().iter().flat_map(|rect| shifts().map(|shift| rect.moved(shift)));
        for rect in rects.filter(|rect| rect.overlaps(&view)).take(PICTURE_BALLS as usize) {
            let rect = rect.clamped_to(&view).grown(6.0 / scale);
            let corners = [rect.top_left(), rect.top_left() + rect.size()].map(pixel);
            area.draw(&Rectangle::new(corners, color(6).filled()))?;
        }
        let segments = state.segments().iter().flat_map(|segment| shifts().map(|shift| segment.moved(shift)));
        let in_view = segments.filter_map(|segment| segment.part_within(&view.grown(segment.radius)));
        for Segment { from, to, radius } in in_view.take(PICTURE_BALLS as usize) {
            let radius = (radius * scale).clamp(6.0, 1e6);
            area.draw(&PathElement::new([pixel(from), pixel(to)], color(6).stroke_width(2 * radius as u32)))?;
            for end in [from, to] {
                area.draw(&Circle::new(pixel(end), radius as i32, color(6).filled()))?;
            }
        }
        let moved = |ball: Ball, shift: Vec2| Ball { position: ball.position + shift, ..ball };
        let images = (0..balls.len()).flat_map(|id| shifts().map(move |shift| (id, moved(balls[id], shift))));
        for (id, ball) in images.filter(|(_, ball)| view.grown(ball.radius).contains(ball.position)) {
            let color = state.color(id).map_or(color(4), |color| RGBColor(color.rgb[0], color.rgb[1], color.rgb[2]));
            let radius = (ball.radius * scale).clamp(4.0, 1e6) as i32;
            area.draw(&Circle::new(pixel(ball.position), radius, color.filled()))?;
        }
        Ok(())
    });
    let dimensions = |rect: &Rect| format!("{} by {}", rounded(rect.width()), rounded(rect.height()));
    let part = if view == world { String::new() } else { format!("{} of ", dimensions(&view)) };
    (picture, format!("{part}a world of {}", dimensions(&world)))
}

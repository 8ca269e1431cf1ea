//! Small parts that the panel uses in several places.

use std::cell::Cell;
use std::ops::RangeInclusive;

use egui::{Button, DragValue, RichText, Slider, SliderClamping, Ui};

use crate::formats::text::quote;
use crate::viewer::notices::{NoticeKind, Notices};
use crate::viewer::typable::typable;

/// A row of `count` equal places, whose size it gives to `contents`.
pub fn row<R>(ui: &mut Ui, count: u8, contents: impl FnOnce(&mut Ui, egui::Vec2) -> R) -> R {
    let (gap, height) = (ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
    let width = ((ui.available_width() + gap) / f32::from(count) - gap).floor().max(1.0);
    ui.horizontal(|ui| contents(ui, egui::vec2(width, height))).inner
}

/// Returns whether it was clicked.
pub fn button(ui: &mut Ui, size: egui::Vec2, label: &str, meaning: &str) -> bool {
    ui.add_sized(size, Button::new(label)).on_hover_text(meaning).clicked()
}

/// Figures, two to a row. Each has a name, a value and a meaning.
pub fn table(ui: &mut Ui, id: &str, figures: &[(impl Into<RichText> + Clone, String, &str)]) {
    egui::Grid::new(id).min_col_width(64.0).min_row_height(16.0).spacing([6.0, 0.0]).show(ui, |ui| {
        for row in figures.chunks(2) {
            for (name, value, meaning) in row {
                ui.label(name.clone().into()).on_hover_text(*meaning);
                ui.strong(value).on_hover_text(*meaning);
            }
            ui.end_row();
        }
    });
}

/// It explains itself, and says why it refuses what was typed.
pub struct NumberField<'a> {
    name: &'a str,
    meaning: &'a str,
    /// What the slider covers. A scene's own value or a typed one may lie outside it.
    span: RangeInclusive<f64>,
    /// What may be typed.
    limits: RangeInclusive<f64>,
}

impl<'a> NumberField<'a> {
    pub fn new(name: &'a str, meaning: &'a str, limits: RangeInclusive<f64>) -> Self {
        Self { name, meaning, span: limits.clone(), limits }
    }

    pub fn spanning(self, span: RangeInclusive<f64>) -> Self {
        Self { span, ..self }
    }

    /// A decimal or a fraction.
    fn read(&self, text: &str) -> Result<f64, String> {
        let part = |text: &str| text.trim().replace('−', "-").parse::<f64>().ok();
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        let number =
            part(top).zip(part(bottom)).map(|(top, bottom)| top / bottom).filter(|number| self.limits.contains(number));
        let [least, most] = [self.limits.start(), self.limits.end()].map(|limit| typable(*limit));
        number.ok_or(format!("The {} must be a number from {least} to {most}, not {}", self.name, quote(text)))
    }

    /// The slider is logarithmic if all that it covers is positive. Returns whether `number` has changed.
    pub fn slider(&self, ui: &mut Ui, number: &mut f64, notices: &mut Notices) -> bool {
        let (current, mut value, refusal) = (*number, *number, Cell::new(None));
        // Leaving a field untouched must not round its value to the digits that it shows.
        let read = |text: &str| if text == typable(current) { Ok(current) } else { self.read(text) };
        let slider = Slider::new(&mut value, self.span.clone())
            .logarithmic(*self.span.start() > 0.0)
            .clamping(SliderClamping::Never)
            .update_while_editing(false)
            .custom_formatter(|value, _| typable(value))
            .custom_parser(|text| read(text).map_err(|cause| refusal.set(Some(cause))).ok());
        ui.add(slider.text(self.name)).on_hover_text(self.meaning);
        if let Some(cause) = refusal.take() {
            notices.error(cause);
        } else if value != current {
            // Dragging the number itself can leave the span.
            *number = value.clamp(*self.limits.start(), *self.limits.end());
            notices.current.take_if(|notice| notice.kind != NoticeKind::Info);
        }
        *number != current
    }

    /// A whole number whose change is costly, so it is returned only once the user has let go of it.
    pub fn count(&self, ui: &mut Ui, current: u64, speed: f64, notices: &mut Notices) -> Option<u64> {
        let (id, refusal) = (egui::Id::unique(self.name), Cell::new(None));
        let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(current as f64);
        let read = |text: &str| match self.read(text) {
            Ok(number) if number.fract() != 0.0 => {
                Err(format!("The {} must be a whole number, not {number}", self.name))
            }
            _ if text == current.to_string() => Ok(current as f64),
            other => other,
        };
        let field = DragValue::new(&mut value)
            .range(self.span.clone())
            .clamp_existing_to_range(false)
            .speed(speed)
            .update_while_editing(false)
            .custom_formatter(
                |value, _| if value == current as f64 { current.to_string() } else { format!("{value:.0}") },
            )
            .custom_parser(|text| read(text).map_err(|cause| refusal.set(Some(cause))).ok());
        let response = ui.add(field).on_hover_text(self.meaning);
        if response.dragged() || response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, value));
        } else if let Some(cause) = refusal.take() {
            notices.error(cause);
        } else if value.round() != current as f64 {
            return Some(value.round() as u64);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_field_and_repeats_what_was_typed() {
        let field = NumberField { name: "gravity", meaning: "", span: -1.0..=1.0, limits: -100.0..=100.0 };
        assert_eq!(field.read(" −2.5e1 "), Ok(-25.0));
        assert_eq!(field.read("1/120"), Ok(1.0 / 120.0));
        for text in ["nan", "inf", "101", "0,5", "0/0", ""] {
            assert_eq!(field.read(text), Err(format!("The gravity must be a number from -100 to 100, not {text:?}")));
        }
    }
}

//! Numbers in a table, whose decimal mark may be a point or a comma.

use super::Problem;
use super::text::quote;

/// Reads a finite number with a decimal point.
pub(super) fn parse_finite(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(format!("{} is not a finite number", quote(text))),
        Err(_) => Err(format!("{} is not a number", quote(text))),
    }
}

/// [`parse_finite`], but with Fortran's exponents too, as in `1.0d0`.
pub(super) fn parse_fortran(text: &str) -> Result<f64, String> {
    parse_finite(text).or_else(|error| parse_finite(&text.replace(['d', 'D'], "e")).map_err(|_| error))
}

/// Reads the numbers of one table, and refuses it if a mark could as well be grouping thousands.
#[derive(Debug, Default)]
pub(super) struct NumberReader {
    /// The first line with each mark.
    point_line: Option<usize>,
    comma_line: Option<usize>,
    /// Whether some comma can only be a decimal one, as in `0,5`.
    has_sure_comma: bool,
}

impl NumberReader {
    pub fn parse(&mut self, text: &str, line: usize) -> Result<f64, String> {
        if text.contains('.') {
            self.point_line.get_or_insert(line);
        }
        parse_finite(text).or_else(|error| {
            let number = parse_finite(&text.replace('\u{2212}', "-").replace(',', ".")).map_err(|_| error)?;
            if let Some((whole, fraction)) = text.trim_start_matches(['-', '+', '\u{2212}']).split_once(',') {
                self.comma_line.get_or_insert(line);
                let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
                self.has_sure_comma |= !could_group;
            }
            Ok(number)
        })
    }

    /// Judges the table as a whole. Semicolons between fields are the usual sign of decimal commas.
    pub fn finish(self, delimiter: u8) -> Result<(), Problem> {
        match (self.point_line, self.comma_line) {
            (Some(point), Some(comma)) => Err(Problem::at(
                point.max(comma),
                format!(
                    "line {point} has a decimal point and line {comma} a decimal comma, so one of them may group \
                     thousands: use one mark throughout, and no grouping"
                ),
            )),
            (None, Some(comma)) if !self.has_sure_comma && delimiter != b';' => Err(Problem::at(
                comma,
                "a number like 1,234 could be a decimal or a thousand and more: use decimal points, and no grouping",
            )),
            _ => Ok(()),
        }
    }
}

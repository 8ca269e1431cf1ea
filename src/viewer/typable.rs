//! Numbers for fields and links.

use crate::report::figures::rounded;

/// About three significant digits, in a form that can be typed: `60`, `0.0167`, `1e-20`.
pub fn typable(value: f64) -> String {
    match value.abs() {
        size if size < 1e6 && size.fract() == 0.0 => format!("{value:.0}"),
        0.001..1e6 => rounded(value).replace(',', ""),
        _ => format!("{value:.2e}").replace(".00e", "e"),
    }
}

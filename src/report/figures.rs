//! Numbers and names as people like to read them.

pub use crate::counting::{counted, grouped};

/// Three significant digits, or all whole ones.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if (1000.0..1e12).contains(&size) && value > 0.0 => grouped(value.round() as u64),
        size if (0.001..1000.0).contains(&size) => format!("{value:.*}", (2.0 - size.log10().floor()) as usize),
        _ => format!("{value:.2e}"),
    }
}

/// `12.3 M`.
pub fn abbreviated(value: f64) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(unit, _)| value >= unit) {
        Some((unit, prefix)) => format!("{} {prefix}", rounded(value / unit)),
        None => rounded(value),
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", rounded(bytes as f64 / 1e6))
}

pub fn or_dash<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or("-".into(), show)
}

/// Users' text without the control characters that would drive a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && letter != '\n' { safe.extend(letter.escape_default()) } else { safe.push(letter) }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let shown = [0.0, 0.012345, 5.0, 123.45, 12345.6, -2e-15].map(rounded);
        assert_eq!(shown, ["0", "0.0123", "5.00", "123", "12,346", "-2.00e-15"]);
        assert_eq!(abbreviated(12_340_000.0), "12.3 M");
    }
}

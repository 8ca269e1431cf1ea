//! Curves of results over the cell size, for a sweep and a race alike.

/// To two digits, since round sizes are easier to read and to use.
pub(super) fn round_size(size: f64) -> f64 {
    format!("{size:.1e}").parse().unwrap_or(size)
}

/// The results that have a size, from the smallest to the largest.
pub fn by_cell_size<'a, T>(all: impl IntoIterator<Item = &'a T>, size: fn(&T) -> Option<f64>) -> Vec<(f64, &'a T)> {
    let mut curve: Vec<_> = all.into_iter().filter_map(|result| Some((size(result)?, result))).collect();
    curve.sort_by(|a, b| a.0.total_cmp(&b.0));
    curve
}

/// `, cell size 4`, or nothing, to end the description of a setting.
pub fn and_cell_size(size: Option<f64>) -> String {
    size.map(|size| format!(", cell size {size}")).unwrap_or_default()
}

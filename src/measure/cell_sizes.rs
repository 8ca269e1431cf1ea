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

/// The least and greatest size of the unbroken run around `curve[best]` that `is_as_good`.
pub(super) fn range_around<T>(curve: &[(f64, &T)], best: usize, is_as_good: impl Fn(&T) -> bool) -> [f64; 2] {
    let below = curve[..best].iter().rev().take_while(|(_, result)| is_as_good(result)).count();
    let above = curve[best + 1..].iter().take_while(|(_, result)| is_as_good(result)).count();
    [curve[best - below].0, curve[best + above].0]
}

/// `, cell size 4`, or nothing, to end the description of a setting.
pub fn and_cell_size(size: Option<f64>) -> String {
    size.map(|size| format!(", cell size {size}")).unwrap_or_default()
}

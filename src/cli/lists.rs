//! The lists and ranges that `sweep` takes: `2,4,8`, `2..32` or `2..32:9`.

use super::args::{count, positive};

const MAX_POINTS: usize = 1000;

/// The values of one item of a list.
#[derive(Clone, Debug)]
pub struct Points<T>(pub Vec<T>);

/// Cell sizes. A range goes up by root two, and `auto` is `None`.
pub fn cell_sizes(text: &str) -> Result<Points<Option<f64>>, String> {
    if text.trim() == "auto" {
        return Ok(Points(vec![None]));
    }
    Ok(Points(expand(text, positive, std::f64::consts::SQRT_2)?.into_iter().map(Some).collect()))
}

/// Counts of threads or balls. A range doubles.
pub fn counts(text: &str) -> Result<Points<usize>, String> {
    let values = expand(text, |text| count(text).map(|count| count as f64), 2.0)?;
    Ok(Points(values.into_iter().map(|value| value.round() as usize).collect()))
}

/// Rates or times. A range of them doubles.
pub fn positives(text: &str) -> Result<Points<f64>, String> {
    let in_range = |text: &str| {
        Some(positive(text)?)
            .filter(|value| (1e-20..=1e20).contains(value))
            .ok_or("it must be from 1e-20 to 1e20".to_owned())
    };
    expand(text, in_range, 2.0).map(Points)
}

/// All the values of a list, each once, or `fallback` for an empty one.
pub fn flatten<T: Copy + PartialEq, U>(items: &[Points<T>], wrap: impl Fn(T) -> U, fallback: Option<U>) -> Vec<U> {
    let mut values = Vec::new();
    for &value in items.iter().flat_map(|item| &item.0) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values.into_iter().map(wrap).chain(fallback.filter(|_| items.is_empty())).collect()
}

/// One value, or a range that includes both of its ends and rises by a constant ratio.
fn expand(text: &str, parse: impl Fn(&str) -> Result<f64, String>, usual_ratio: f64) -> Result<Vec<f64>, String> {
    let Some((low, rest)) = text.split_once("..") else { return Ok(vec![parse(text)?]) };
    let (high, points) = rest.split_once(':').map_or((rest, None), |(high, points)| (high, Some(points)));
    let (low, high) = (parse(low)?, parse(high.trim_start_matches('='))?);
    let (steps, ratio) = match points.map(count).transpose()? {
        Some(points) => ((points - 1) as f64, (high / low).powf(1.0 / (points - 1) as f64)),
        None => (((high / low).ln() / usual_ratio.ln() - 1e-9).ceil(), usual_ratio),
    };
    if low >= high || !(1.0..MAX_POINTS as f64).contains(&steps) {
        return Err(format!("a range must go from a lower value to a higher one, in 2 to {MAX_POINTS} points"));
    }
    let tidy = |value: f64| format!("{value:.3e}").parse().unwrap_or(value);
    let between = (1..steps as i32).map(|step| tidy(low * ratio.powi(step)));
    Ok([low].into_iter().chain(between).chain([high]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(counts("1..12").unwrap().0, [1, 2, 4, 8, 12]);
        assert_eq!(counts("1e3..1e6:4").unwrap().0, [1000, 10_000, 100_000, 1_000_000]);
        assert_eq!(cell_sizes("2..4").unwrap().0, [Some(2.0), Some(2.828), Some(4.0)]);
    }

    #[test]
    fn senseless_ranges_are_refused() {
        for text in ["", "4..2", "2..2", "0..4", "1..4:1", "1..4:99999", "1..", "nan..2", "1e-300..1e300"] {
            assert!(cell_sizes(text).is_err(), "{text}");
        }
    }
}

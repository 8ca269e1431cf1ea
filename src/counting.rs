//! Counts as they stand in a sentence.

/// `1,234,567`.
pub fn grouped(count: impl TryInto<u64>) -> String {
    indicatif::HumanCount(count.try_into().unwrap_or(u64::MAX)).to_string()
}

/// `1 ball`, `2,000 balls`.
pub fn counted(count: impl TryInto<u64> + Copy, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if matches!(count.try_into(), Ok(1)) { "" } else { "s" })
}

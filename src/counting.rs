//! Counts as they stand in a sentence.

/// `1,234,567`.
pub fn grouped(count: impl TryInto<u64>) -> String {
    let mut text = count.try_into().unwrap_or(u64::MAX).to_string();
    (1..text.len()).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    text
}

/// `1 ball`, `2,000 balls`.
pub fn counted(count: impl TryInto<u64> + Copy, noun: &str) -> String {
    counted_as(count, noun, &format!("{noun}s"))
}

pub fn counted_as(count: impl TryInto<u64> + Copy, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if matches!(count.try_into(), Ok(1)) { one } else { many })
}

#[test]
fn digits_are_grouped_in_threes() {
    assert_eq!([0, 999, 1000, 123_456, 1_234_567].map(grouped), ["0", "999", "1,000", "123,456", "1,234,567"]);
}

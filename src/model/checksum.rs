//! A fingerprint of every position and velocity.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Ball;

/// A fingerprint of the bits of every ball's position and velocity, each tied to the ball's id.
///
/// It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checksum(u64);

impl Checksum {
    /// The wrapping sum of one hash a ball, seeded by its id, so the balls may arrive in any order.
    pub(crate) fn of(balls: impl Iterator<Item = (usize, Ball)>) -> Self {
        let hashes = balls.map(|(id, ball)| {
            let numbers = [ball.position.x, ball.position.y, ball.velocity.x, ball.velocity.y];
            xxh3_64_with_seed(numbers.map(f64::to_le_bytes).as_flattened(), id as u64)
        });
        Self(hashes.fold(0, u64::wrapping_add))
    }

    /// Of all the balls of several groups.
    pub(crate) fn joining(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(parts.into_iter().map(|part| part.0).fold(0, u64::wrapping_add))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

//! The numbers of a snapshot, to and from bytes.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::Xxh3;

use crate::formats::Problem;
use crate::geometry::{Obstacle, ObstacleKind, Rect, Segment};

/// A stream, and the hash of all that has passed through it.
pub(super) struct Hashed<T> {
    pub stream: T,
    pub hash: Xxh3,
}

impl<T> Hashed<T> {
    pub fn new(stream: T) -> Self {
        Self { stream, hash: Xxh3::new() }
    }
}

impl<W: Write> Hashed<W> {
    pub fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hash.update(bytes);
        self.stream.write_all(bytes)
    }

    pub fn put_counts<const N: usize>(&mut self, counts: [u64; N]) -> io::Result<()> {
        self.put(counts.map(u64::to_le_bytes).as_flattened())
    }

    pub fn put_floats<const N: usize>(&mut self, numbers: [f64; N]) -> io::Result<()> {
        self.put(numbers.map(f64::to_le_bytes).as_flattened())
    }
}

impl<R: Read> Hashed<R> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Problem> {
        self.stream.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Problem::new("the snapshot is cut short (truncated)"),
            _ => Problem::unreadable(error),
        })?;
        self.hash.update(bytes);
        Ok(())
    }

    pub fn take<const N: usize>(&mut self) -> Result<[u8; N], Problem> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    /// Zeros, if this version of the format lacks the field.
    pub fn take_if<const N: usize>(&mut self, is_present: bool) -> Result<[u8; N], Problem> {
        if is_present { self.take() } else { Ok([0; N]) }
    }

    pub fn take_list(&mut self, length: u64) -> Result<Vec<u8>, Problem> {
        let mut bytes = vec![0; length as usize];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn take_counts<const N: usize>(&mut self) -> Result<[u64; N], Problem> {
        let mut bytes = [[0; 8]; N];
        self.fill(bytes.as_flattened_mut())?;
        Ok(bytes.map(u64::from_le_bytes))
    }

    pub fn take_floats<const N: usize>(&mut self) -> Result<[f64; N], Problem> {
        Ok(self.take_counts()?.map(f64::from_bits))
    }

    pub fn take_obstacle(&mut self, kind: ObstacleKind) -> Result<Obstacle, Problem> {
        let [x1, y1, x2, y2] = self.take_floats()?;
        Ok(match kind {
            ObstacleKind::Rect => Obstacle::Rect(Rect::new(x1, y1, x2, y2)),
            ObstacleKind::Segment => {
                Obstacle::Segment(Segment::new([x1, y1].into(), [x2, y2].into(), self.take_floats::<1>()?[0]))
            }
        })
    }
}

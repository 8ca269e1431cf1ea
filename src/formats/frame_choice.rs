//! Which frame of a file to read.

use super::Problem;
use crate::counting::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FrameChoice {
    /// There must be just one.
    Only,
    Last,
    /// The frame with this number. Failing that, a negative one counts back from the end.
    Number(f64),
}

impl FrameChoice {
    /// The place of the chosen frame among `numbers`, which rise.
    pub fn place_in(self, numbers: &[f64]) -> Result<usize, Problem> {
        let &[first, last] = &[numbers.first(), numbers.last()].map(|number| number.copied().unwrap_or_default());
        let frames = counted(numbers.len(), "frame");
        match self {
            _ if numbers.is_empty() => Err(Problem::at(1, "the file has no frame")),
            Self::Only if numbers.len() > 1 => Err(Problem::new(format!(
                "the file has {frames}: give the swarm `frame = {first}` for the first or -1 for the last"
            ))),
            Self::Only | Self::Last => Ok(numbers.len() - 1),
            Self::Number(wanted) => {
                let is_from_end = wanted < 0.0 && wanted.fract() == 0.0;
                let from_end = numbers.len().checked_sub(-wanted as usize).filter(|_| is_from_end);
                numbers.iter().position(|&number| number == wanted).or(from_end).ok_or_else(|| {
                    let known = if numbers.len() == 1 { format!("{first}") } else { format!("from {first} to {last}") };
                    Problem::new(format!(
                        "there is no frame {wanted}: it has {frames}, numbered {known}, and -1 is the last"
                    ))
                })
            }
        }
    }
}

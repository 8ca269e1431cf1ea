//! Named groups of balls, which the outputs tell apart.

use std::ops::Range;

const MOST_NAME_BYTES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    names: Vec<String>,
    /// By ball id, its group's number from 1, or 0 for none. Balls past its end have none.
    pub numbers: Vec<u8>,
}

/// Trailing balls with no group may be listed or not.
impl PartialEq for Groups {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
            && (0..self.numbers.len().max(other.numbers.len())).all(|id| self.index_of(id) == other.index_of(id))
    }
}

impl Groups {
    /// Puts the balls `ids` in the group `name`, which is made if it is new.
    pub fn assign(&mut self, ids: Range<usize>, name: &str) -> Result<(), String> {
        // Such a name is safe in a column, a heading and a command as it is.
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
        if !is_plain || name.len() > MOST_NAME_BYTES {
            return Err(format!(
                "a `name` is a letter and then letters, digits, _ or -, up to {MOST_NAME_BYTES} bytes in all"
            ));
        }
        let index = self.index_named(name).unwrap_or(self.names.len());
        let number = u8::try_from(index + 1).map_err(|_| format!("a scene can have {} names", u8::MAX))?;
        self.names.extend((index == self.names.len()).then(|| name.into()));
        self.numbers.resize(self.numbers.len().max(ids.end), 0);
        self.numbers[ids].fill(number);
        Ok(())
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn exist(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn index_named(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// The place of a ball's group among the [names](Self::names).
    pub fn index_of(&self, id: usize) -> Option<usize> {
        usize::from(*self.numbers.get(id)?).checked_sub(1).filter(|&index| index < self.names.len())
    }

    pub fn name_of(&self, id: usize) -> Option<&str> {
        Some(&self.names[self.index_of(id)?])
    }
}

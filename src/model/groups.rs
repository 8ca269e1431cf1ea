//! Named groups of balls, which the outputs tell apart.

use std::ops::Range;

const MOST_NAME_CHARACTERS: usize = 32;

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
        let number = self.number_for(name)?;
        self.numbers.resize(self.numbers.len().max(ids.end), 0);
        self.numbers[ids].fill(number);
        Ok(())
    }

    /// Gives the balls from the id `first` on the groups that those from 0 on have in `other`.
    pub fn append(&mut self, first: usize, other: &Self) -> Result<(), String> {
        (0..other.numbers.len())
            .try_for_each(|id| other.name_of(id).map_or(Ok(()), |name| self.assign(first + id..first + id + 1, name)))
    }

    pub fn number_for(&mut self, name: &str) -> Result<u8, String> {
        let index = self.index_named(name).unwrap_or(self.names.len());
        let number = u8::try_from(index + 1).map_err(|_| format!("a scene can have {} names", u8::MAX))?;
        if index == self.names.len() {
            check_name(name)?;
            self.names.push(name.into());
        }
        Ok(number)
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

/// Such a name is safe in a column, a heading and a command as it is.
pub(super) fn check_name(name: &str) -> Result<(), String> {
    // Identifiers also have accents and vowel signs that are characters of their own.
    let is_allowed = |letter: char| letter.is_alphanumeric() || unicode_ident::is_xid_continue(letter) || letter == '-';
    if name.starts_with(char::is_alphabetic)
        && name.chars().all(is_allowed)
        && name.chars().count() <= MOST_NAME_CHARACTERS
    {
        return Ok(());
    }
    Err(format!(
        "a `name` is a letter and then letters, digits, _ or -, up to {MOST_NAME_CHARACTERS} characters in all"
    ))
}

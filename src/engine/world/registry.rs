//! Who each ball is, and all that is known of it that no collision reads.
//!
//! A ball has three numbers, which put the balls in the same order:
//!
//! | Number | Who uses it | When another ball goes |
//! |---|---|---|
//! | row | The engine, as its id | It stays, until the gaps are closed |
//! | id | The library's calls | The later ones go down |
//! | serial | Handles, files and pictures | It stays |
//!
//! So a ball can go without a pass over the others. The gaps are closed once they outnumber the balls.

use std::sync::Arc;

use super::gaps::Gaps;
use crate::model::{BySerial, Color, Groups, Serials, State};

/// So many gaps are always left open. Tests close them often.
const FEW_GAPS: usize = if cfg!(test) { 2 } else { 1024 };

/// Each list is by row, as in a [`State`] it is by id.
#[derive(Clone, Debug)]
pub(crate) struct Registry {
    pub numbering: Numbering,
    pub colors: Arc<Vec<Option<Color>>>,
    pub groups: Groups,
    pub images: Option<Vec<[i64; 2]>>,
}

/// From one of a ball's numbers to another.
#[derive(Clone, Debug)]
pub(crate) struct Numbering {
    rows: usize,
    gaps: Gaps,
    /// By row.
    serials: Serials,
}

impl Numbering {
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// `None` if its ball has gone.
    #[inline(always)]
    pub fn id_at(&self, row: u32) -> Option<usize> {
        self.gaps.rank_of(row as usize)
    }

    /// The id of a ball that is in the store.
    #[inline(always)]
    pub fn id_of_stored(&self, row: u32) -> usize {
        self.id_at(row).expect("the store has only balls that are there")
    }

    #[inline(always)]
    pub fn serial_at(&self, row: u32) -> u64 {
        self.serials.at(row as usize)
    }

    pub fn row_of(&self, id: usize) -> Option<u32> {
        (id < self.rows - self.gaps.count()).then(|| self.gaps.row_of(id) as u32)
    }

    /// It may be a gap.
    pub fn row_of_serial(&self, serial: u64) -> Option<usize> {
        self.serials.place_of(serial).filter(|&row| row < self.rows)
    }

    pub fn id_of_serial(&self, serial: u64) -> Option<usize> {
        self.gaps.rank_of(self.row_of_serial(serial)?)
    }

    /// A value for each row, which can still be found once the rows have changed.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only pictures keep such values"))]
    pub fn by_serial<T: Copy>(&self, by_row: Vec<T>) -> BySerial<T> {
        BySerial::new(self.serials.clone(), by_row)
    }
}

impl Registry {
    pub fn of(state: &State) -> Self {
        Self {
            numbering: Numbering { rows: state.balls.len(), gaps: Gaps::default(), serials: state.serials.clone() },
            colors: state.colors.clone().into(),
            groups: state.groups.clone(),
            images: state.images.clone(),
        }
    }

    /// Adds a row, and returns it. `group` counts from 1, with 0 for none.
    pub fn add(&mut self, image: [i64; 2], color: Option<Color>, group: u8) -> u32 {
        let row = self.numbering.rows;
        self.numbering.rows += 1;
        self.images.iter_mut().for_each(|images| images.push(image));
        if color.is_some() {
            self.set_color(row as u32, color);
        }
        if group > 0 {
            self.groups.numbers.resize(row, 0);
            self.groups.numbers.push(group);
        }
        row as u32
    }

    pub fn set_color(&mut self, row: u32, color: Option<Color>) {
        let colors = Arc::make_mut(&mut self.colors);
        colors.resize(colors.len().max(row as usize + 1), None);
        colors[row as usize] = color;
    }

    pub fn remove(&mut self, rows: impl IntoIterator<Item = u32>) {
        self.numbering.gaps.extend(rows.into_iter().map(|row| row as usize));
    }

    pub fn has_many_gaps(&self) -> bool {
        self.numbering.gaps.count() > FEW_GAPS + self.numbering.rows / 2
    }

    /// Makes each ball's row its id.
    pub fn close_gaps(&mut self) {
        let Numbering { rows, gaps, serials } = &mut self.numbering;
        if gaps.count() > 0 {
            gaps.close(Arc::make_mut(&mut self.colors));
            gaps.close(&mut self.groups.numbers);
            self.images.iter_mut().for_each(|images| gaps.close(images));
            *serials = serials.keeping(*rows, |row| gaps.rank_of(row).is_some());
            (*rows, *gaps) = (*rows - gaps.count(), Gaps::default());
        }
    }

    /// Gives `state` these lists, by id.
    pub fn write_to(mut self, state: &mut State) {
        self.close_gaps();
        (state.colors, state.serials) = (Arc::unwrap_or_clone(self.colors), self.numbering.serials);
        // The list ends with its last colour, as one from a snapshot does, so that equal states compare equal.
        state.colors.truncate(state.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        (state.groups, state.images) = (self.groups, self.images);
    }
}

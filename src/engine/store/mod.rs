//! Where the balls live between steps: in blocks of near neighbours, not in id order.

mod bits;
mod block;
mod blocks;
mod columns;
mod extent;
mod optional_column;
mod spares;

pub(super) use bits::set_bits;
pub(super) use block::Block;
pub(crate) use blocks::{BLOCK_BALLS, Store};
pub(crate) use columns::StoredBall;
pub(super) use columns::{Columns, Progress, Size};
pub(crate) use extent::Extent;
pub(crate) use spares::Spares;

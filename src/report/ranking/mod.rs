//! The results of `carom broadphase`, in words, tables and charts.

mod advice;
mod page;
mod tables;
mod terminal;

pub(super) use advice::headline;
pub(super) use page::body;
pub use page::page;
pub use tables::write_csv;
pub use terminal::{check, text};

//! Keyword arguments as the tables of a scene file, so that the library's own reader checks them.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use toml::{Table, Value};

use crate::errors;

/// What `_arguments.plain` makes of an argument.
#[derive(FromPyObject)]
pub enum Plain {
    Switch(bool),
    Whole(i64),
    Number(f64),
    Text(String),
    List(Vec<Plain>),
    Table(BTreeMap<String, Plain>),
}

impl From<Plain> for Value {
    fn from(plain: Plain) -> Self {
        match plain {
            Plain::Switch(switch) => switch.into(),
            Plain::Whole(whole) => whole.into(),
            Plain::Number(number) => number.into(),
            Plain::Text(text) => text.into(),
            Plain::List(items) => items.into(),
            Plain::Table(keys) => keys.into(),
        }
    }
}

pub fn text_of(tables: BTreeMap<String, Plain>) -> PyResult<String> {
    toml::to_string(&Table::from_iter(tables.into_iter().map(|(name, table)| (name, table.into()))))
        .map_err(errors::invalid)
}

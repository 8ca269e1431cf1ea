//! The flags that make a race a game's: layers, statics and queries.

use std::path::PathBuf;

use clap::Args;

use crate::broadphase::{Aabb, Recording};
use crate::cli::args::{count, not_negative};
use crate::cli::console;
use crate::cli::failure::Failure;
use crate::memory::ensure_room;

const MOST_QUERIES: usize = 1_000_000;

#[derive(Args, Debug)]
#[command(next_help_heading = "A game's frame")]
pub struct GameArgs {
    /// Only these layers pair, as in bullet:enemy,enemy:static [default: all]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub pairs: Vec<String>,
    /// The column that holds the layers [default: layer]
    #[arg(long, value_name = "NAME")]
    pub layer_column: Option<String>,
    /// A table of boxes or discs that never move. They are in the layer `static`
    #[arg(long = "static", value_name = "FILE")]
    pub statics: Option<PathBuf>,
    /// Also ask this often in each frame what is near a unit. Up to a million
    #[arg(long, value_name = "N", value_parser = query_count, requires = "query_radius")]
    queries: Option<usize>,
    /// Half the side of the square that a query covers
    #[arg(long, value_name = "R", value_parser = not_negative, allow_negative_numbers = true, requires = "queries")]
    query_radius: Option<f64>,
}

fn query_count(text: &str) -> Result<usize, String> {
    Some(count(text)?).filter(|&count| count <= MOST_QUERIES).ok_or(format!("the limit is {MOST_QUERIES}"))
}

impl GameArgs {
    pub fn apply_to(&self, recording: &mut Recording) -> Result<(), Failure> {
        if let Some(path) = &self.statics
            && let Some(note) = recording.read_statics(path)?
        {
            console::note(format_args!("note: {}: {note}", path.display()));
        }
        let prefix = if self.pairs.is_empty() { "" } else { "--pairs: " };
        recording.pair_layers(&self.pairs).map_err(|cause| Failure::BadInput(format!("{prefix}{cause}")))?;
        if let Some((count, radius)) = self.queries.zip(self.query_radius) {
            let bytes = (count * size_of::<Aabb>()) as u64 * recording.frames().len() as u64;
            ensure_room(bytes, "the queries").map_err(Failure::CannotGoOn)?;
            recording.add_queries(count, radius);
        }
        Ok(())
    }
}

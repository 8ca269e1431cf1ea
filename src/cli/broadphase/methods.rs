//! The flags that choose the methods of a race.

use clap::Args;

use crate::broadphase::methods::Method;
use crate::cli::args::choice_parser;
use crate::cli::failure::Failure;
use crate::cli::graphics::{self, AdapterArgs};
use crate::cli::lists::{self, Points};
use crate::engine::Options;
use crate::measure::race::RaceOptions;

#[derive(Args, Debug)]
#[command(next_help_heading = "Methods")]
pub struct MethodArgs {
    /// The methods to time [default: all, but gpu only on a real GPU]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = choice_parser::<Method>())]
    method: Vec<Method>,
    /// The grids' cell sizes in world units, or `auto` [default: a range that suits the boxes]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::cell_sizes, allow_negative_numbers = true)]
    cell_size: Vec<Points<Option<f64>>>,
    /// Thread counts for tuned; the other methods use one [default: 1, and one for each core]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::counts)]
    threads: Vec<Points<usize>>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

impl MethodArgs {
    pub fn is_given(&self) -> bool {
        !(self.method.is_empty() && self.cell_size.is_empty() && self.threads.is_empty())
    }

    pub fn options(&self) -> Result<RaceOptions, Failure> {
        let mut options = RaceOptions {
            cell_sizes: lists::flatten(&self.cell_size, |size| size, Some(None)),
            ..RaceOptions::default()
        };
        options.methods.retain(|method| self.method.is_empty() || self.method.contains(method));
        if !self.threads.is_empty() {
            options.threads = lists::flatten(&self.threads, |count| count, None);
            Options { threads: options.threads.iter().copied().max(), ..Options::default() }.check()?;
        }
        if options.methods.contains(&Method::Gpu) {
            options.gpu = graphics::race_device(&self.adapter, !self.method.is_empty())?;
        }
        Ok(options)
    }
}

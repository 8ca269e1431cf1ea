//! The flags that choose the methods of a race.

use clap::Args;

use crate::broadphase::methods::Kind;
use crate::cli::args::choice_parser;
use crate::cli::failure::Failure;
use crate::cli::lists::{self, Points};
use crate::engine::Options;
use crate::measure::race::{Adapter, Field};

#[derive(Args, Debug)]
#[command(next_help_heading = "Methods")]
pub struct FieldArgs {
    /// The methods to time [default: all, but gpu only on a real GPU]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = choice_parser::<Kind>())]
    method: Vec<Kind>,
    /// The grids' cell sizes in world units, or `auto` [default: a range that suits the boxes]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::cell_sizes, allow_negative_numbers = true)]
    cell_size: Vec<Points<Option<f64>>>,
    /// Thread counts for tuned; the other methods use one [default: 1, and one for each core]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::counts)]
    threads: Vec<Points<usize>>,
    #[cfg(feature = "render")]
    #[command(flatten)]
    adapter: crate::cli::graphics_args::AdapterArgs,
}

impl FieldArgs {
    pub fn is_given(&self) -> bool {
        !(self.method.is_empty() && self.cell_size.is_empty() && self.threads.is_empty())
    }

    /// The methods, and the adapter if `gpu` is among them.
    pub fn field(&self) -> Result<(Field, Option<Adapter>), Failure> {
        let mut field =
            Field { cell_sizes: lists::flatten(&self.cell_size, |size| size, Some(None)), ..Field::default() };
        field.kinds.retain(|kind| self.method.is_empty() || self.method.contains(kind));
        if !self.threads.is_empty() {
            field.threads = lists::flatten(&self.threads, |count| count, None);
            Options { threads: field.threads.iter().copied().max(), ..Options::default() }.check()?;
        }
        let adapter = if field.kinds.contains(&Kind::Gpu) { self.add_gpu(&mut field)? } else { None };
        Ok((field, adapter))
    }

    #[cfg(feature = "render")]
    fn add_gpu(&self, field: &mut Field) -> Result<Option<Adapter>, Failure> {
        use crate::broadphase::methods::Kernels;
        use crate::gpu::{Gpu, GpuError};

        let is_named = !self.method.is_empty();
        let kernels = Gpu::headless(&self.adapter.choice()).and_then(|gpu| match gpu.is_software() && !is_named {
            true => Err(GpuError::NoAdapter("there is only a software one".into())),
            false => Kernels::new(gpu),
        });
        match kernels {
            Ok(kernels) => {
                let adapter = Adapter { name: kernels.gpu.name(), software: kernels.gpu.is_software() };
                field.kernels = Some(kernels.into());
                Ok(Some(adapter))
            }
            Err(error) if is_named => Err(error.into()),
            Err(_) => {
                crate::cli::console::note(
                    "note: no GPU can be used, so gpu is left out; --method gpu also takes a software adapter",
                );
                Ok(None)
            }
        }
    }

    #[cfg(not(feature = "render"))]
    fn add_gpu(&self, _: &mut Field) -> Result<Option<Adapter>, Failure> {
        if self.method.is_empty() {
            return Ok(None);
        }
        Err(Failure::BadInput("--method gpu needs a carom that was built with the `graphics` feature".into()))
    }
}

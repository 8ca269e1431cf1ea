//! The flags that choose the methods of a race.

use clap::Args;

use crate::broadphase::methods::Method;
use crate::cli::args::choice_parser;
use crate::cli::failure::Failure;
use crate::cli::lists::{self, Points};
use crate::engine::Options;
use crate::measure::race::{Adapter, RaceOptions};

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
    #[cfg(feature = "render")]
    #[command(flatten)]
    adapter: crate::cli::graphics_args::AdapterArgs,
}

impl MethodArgs {
    pub fn is_given(&self) -> bool {
        !(self.method.is_empty() && self.cell_size.is_empty() && self.threads.is_empty())
    }

    /// The methods, and the adapter if `gpu` is among them.
    pub fn options(&self) -> Result<(RaceOptions, Option<Adapter>), Failure> {
        let mut options = RaceOptions {
            cell_sizes: lists::flatten(&self.cell_size, |size| size, Some(None)),
            ..RaceOptions::default()
        };
        options.methods.retain(|method| self.method.is_empty() || self.method.contains(method));
        if !self.threads.is_empty() {
            options.threads = lists::flatten(&self.threads, |count| count, None);
            Options { threads: options.threads.iter().copied().max(), ..Options::default() }.check()?;
        }
        let adapter = if options.methods.contains(&Method::Gpu) { self.add_gpu(&mut options)? } else { None };
        Ok((options, adapter))
    }

    #[cfg(feature = "render")]
    fn add_gpu(&self, options: &mut RaceOptions) -> Result<Option<Adapter>, Failure> {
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
                options.kernels = Some(kernels.into());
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
    fn add_gpu(&self, _: &mut RaceOptions) -> Result<Option<Adapter>, Failure> {
        if self.method.is_empty() {
            return Ok(None);
        }
        Err(Failure::BadInput("--method gpu needs a carom that was built with the `graphics` feature".into()))
    }
}

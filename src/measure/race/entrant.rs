//! One method with one setting, ready to run.

use crate::broadphase::methods::Kind;
#[cfg(feature = "render")]
use crate::broadphase::methods::{GpuGrid, Kernels};
use crate::broadphase::{BroadPhase, Frame, Inspect, Pair, Work};
use crate::engine::Threads;

pub struct Entrant<'a> {
    pub(super) name: String,
    pub(super) cell_size: Option<f64>,
    /// Whether its cell size is only a point of the default curve, and so not worth a long wait.
    pub(super) is_optional: bool,
    pub(super) maker: Maker<'a>,
}

pub(super) enum Maker<'a> {
    BuiltIn(Kind, Threads),
    #[cfg(feature = "render")]
    Gpu(std::rc::Rc<Kernels>),
    Guest(&'a mut dyn BroadPhase),
}

impl Entrant<'_> {
    /// `None` for a guest.
    pub(super) fn kind(&self) -> Option<Kind> {
        match self.maker {
            Maker::BuiltIn(kind, _) => Some(kind),
            #[cfg(feature = "render")]
            Maker::Gpu(_) => Some(Kind::Gpu),
            Maker::Guest(_) => None,
        }
    }

    pub(super) fn threads(&self) -> usize {
        if let Maker::BuiltIn(_, threads) = &self.maker { threads.count() } else { 1 }
    }

    pub(super) fn is_on_software_adapter(&self) -> bool {
        #[cfg(feature = "render")]
        if let Maker::Gpu(kernels) = &self.maker {
            return kernels.gpu.is_software();
        }
        false
    }

    /// Lends out the method. A built-in one is made afresh, so that only one holds memory at a time.
    pub(super) fn lend<R: Send>(&mut self, run: impl FnOnce(&mut dyn Inspect) -> R + Send) -> R {
        let cell_size = self.cell_size.unwrap_or_default();
        match &mut self.maker {
            Maker::BuiltIn(kind, threads) => {
                threads.enter(|| run(&mut *kind.start(cell_size, threads).expect("`gpu` has a maker of its own")))
            }
            #[cfg(feature = "render")]
            Maker::Gpu(kernels) => run(&mut GpuGrid::new(kernels.clone(), cell_size)),
            Maker::Guest(method) => run(&mut Guest(*method)),
        }
    }
}

struct Guest<'a>(&'a mut dyn BroadPhase);

impl BroadPhase for Guest<'_> {
    fn build(&mut self, frame: &Frame) {
        self.0.build(frame);
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        self.0.search(frame, pairs);
    }
}

impl Inspect for Guest<'_> {
    fn work(&self) -> Result<Work, String> {
        Ok(Work::default())
    }
}

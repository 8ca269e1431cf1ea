//! One method with one setting, ready to run.

use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::broadphase::flattened::Flattened;
use crate::broadphase::methods::{GpuDevice, Method};
use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};
use crate::engine::Threads;

pub struct RaceCase<'a> {
    pub(super) name: String,
    pub(super) cell_size: Option<f64>,
    /// Whether its cell size is only a point of the default curve, and so not worth a long wait.
    pub(super) is_optional: bool,
    pub(super) implementation: Implementation<'a>,
}

pub(super) enum Implementation<'a> {
    BuiltIn(Method, Threads),
    Gpu(Rc<dyn GpuDevice>),
    User(&'a mut dyn BroadPhase),
}

impl RaceCase<'_> {
    /// `None` for a user's method.
    pub(super) fn method(&self) -> Option<Method> {
        match self.implementation {
            Implementation::BuiltIn(method, _) => Some(method),
            Implementation::Gpu(_) => Some(Method::Gpu),
            Implementation::User(_) => None,
        }
    }

    pub(super) fn threads(&self) -> usize {
        if let Implementation::BuiltIn(_, threads) = &self.implementation { threads.count() } else { 1 }
    }

    pub(super) fn is_on_software_adapter(&self) -> bool {
        matches!(&self.implementation, Implementation::Gpu(device) if device.adapter().software)
    }

    /// Calls `run` with the method. A built-in one is made afresh, so that only one holds memory at a time.
    pub(super) fn with_method<R: Send>(&mut self, run: impl FnOnce(&mut dyn Instrumented) -> R + Send) -> R {
        let cell_size = self.cell_size.unwrap_or_default();
        let run = |method: &mut dyn Instrumented| {
            if method.knows_layers() { run(method) } else { run(&mut Flattened::new(method)) }
        };
        match &mut self.implementation {
            Implementation::BuiltIn(method, threads) => {
                threads.enter(|| run(&mut *method.start(cell_size, threads).expect("`gpu` has a variant of its own")))
            }
            Implementation::Gpu(device) => run(&mut *device.clone().start(cell_size)),
            Implementation::User(method) => run(&mut UserMethod(*method)),
        }
    }
}

/// Fills the two lists anew, and returns how long building, searching and the queries took.
pub(super) fn time_frame(
    method: &mut dyn Instrumented,
    frame: &Frame,
    pairs: &mut Vec<Pair>,
    answers: &mut Vec<Pair>,
) -> [Duration; 3] {
    pairs.clear();
    answers.clear();
    let start = Instant::now();
    method.build(frame);
    let built = Instant::now();
    method.search(frame, pairs);
    let searched = Instant::now();
    let querying = (!frame.queries().is_empty()).then(|| {
        method.query(frame, frame.queries(), answers);
        searched.elapsed()
    });
    [built - start, searched - built, querying.unwrap_or_default()]
}

struct UserMethod<'a>(&'a mut dyn BroadPhase);

impl BroadPhase for UserMethod<'_> {
    fn build(&mut self, frame: &Frame) {
        self.0.build(frame);
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        self.0.search(frame, pairs);
    }

    fn query(&mut self, frame: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        self.0.query(frame, areas, found);
    }

    fn knows_layers(&self) -> bool {
        self.0.knows_layers()
    }
}

impl Instrumented for UserMethod<'_> {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(SearchStats::default())
    }
}

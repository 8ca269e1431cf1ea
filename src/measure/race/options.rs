//! Which methods run, and with which settings.

use std::rc::Rc;

use super::case::{Implementation, RaceCase};
use crate::broadphase::methods::{GpuDevice, Method};
use crate::broadphase::{Aabb, Frame, Recording};
use crate::choice::Choice;
use crate::engine::{OptionsError, Threads};
use crate::measure::cell_sizes::round_size;

/// The default curve starts with this many sizes that rise by root two...
const CLOSE_SIZES: i32 = 9;
/// ...and reaches any larger size that matters in at most this many more.
const MOST_FURTHER_SIZES: f64 = 16.0;

pub struct RaceOptions {
    pub methods: Vec<Method>,
    /// `None` stands for the default curve.
    pub cell_sizes: Vec<Option<f64>>,
    /// For `tuned`. The other methods use one thread.
    pub threads: Vec<usize>,
    /// Without it, `gpu` is left out.
    pub gpu: Option<Rc<dyn GpuDevice>>,
}

impl Default for RaceOptions {
    fn default() -> Self {
        let mut threads = vec![1, rayon::current_num_threads()];
        threads.dedup();
        Self { methods: Method::ALL.into(), cell_sizes: vec![None], threads, gpu: None }
    }
}

impl RaceOptions {
    pub fn cases<'a>(&self, recording: &Recording) -> Result<Vec<RaceCase<'a>>, OptionsError> {
        let (mut cases, scales) = (Vec::new(), LengthScales::of(recording));
        for &method in &self.methods {
            let sizes = if method.has_cells() { self.sizes_for(method, &scales) } else { vec![None] };
            for cell_size in sizes {
                let is_optional = method.has_cells() && !self.cell_sizes.contains(&cell_size);
                let case =
                    |implementation| RaceCase { name: method.name().into(), cell_size, is_optional, implementation };
                cases.extend(self.implementations(method)?.into_iter().map(case));
            }
        }
        Ok(cases)
    }

    fn sizes_for(&self, method: Method, scales: &LengthScales) -> Vec<Option<f64>> {
        let expand = |size: &Option<f64>| size.map_or_else(|| scales.default_curve(method), |size| vec![size]);
        let mut sizes: Vec<f64> = self.cell_sizes.iter().flat_map(expand).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.dedup();
        sizes.into_iter().map(Some).collect()
    }

    fn implementations<'a>(&self, method: Method) -> Result<Vec<Implementation<'a>>, OptionsError> {
        let on_threads = |&count: &usize| Ok(Implementation::BuiltIn(method, Threads::start(Some(count))?));
        match method {
            Method::Tuned => self.threads.iter().map(on_threads).collect(),
            Method::Gpu => Ok(self.gpu.clone().map(Implementation::Gpu).into_iter().collect()),
            _ => Ok(vec![on_threads(&1)?]),
        }
    }
}

/// The lengths that decide which cell sizes are worth trying.
struct LengthScales {
    mean_side: f64,
    /// Between neighbours, if the boxes of a group of layers were spread evenly over their bounds.
    spacing: f64,
    safe: f64,
}

impl LengthScales {
    fn of(recording: &Recording) -> Self {
        let sides = || recording.frames().iter().flat_map(|frame| frame.boxes()).map(Aabb::longer_side);
        let plain_mean = sides().sum::<f64>() / recording.row_count() as f64;
        // A few giants must not take the whole range with them.
        let (sum, count) = sides()
            .filter(|&side| side <= 30.0 * plain_mean)
            .fold((0.0, 0.0), |(sum, count), side| (sum + side, count + 1.0));
        let mean_side = sum / count;
        let spacing_of = |frame: &Frame| {
            let (bounds, count) = (frame.bounds(), (frame.boxes().len() / frame.group_count()).max(1) as f64);
            (bounds.size().iter().product::<f64>() / count).sqrt().max(bounds.longer_side() / count)
        };
        let spacing = recording.frames().iter().map(spacing_of).fold(0.0, f64::max);
        // Points have no size, and a lone point has no spacing either.
        let mean_side = [mean_side, spacing].into_iter().find(|&length| length > 1e-18).unwrap_or(1.0);
        Self { mean_side, spacing, safe: safe_cell_size(recording) }
    }

    fn default_curve(&self, method: Method) -> Vec<f64> {
        let mut sizes: Vec<f64> =
            (-1..CLOSE_SIZES - 1).map(|step| self.mean_side * 2_f64.powf(f64::from(step) / 2.0)).collect();
        let last = sizes[sizes.len() - 1];
        let furthest = match method {
            Method::Hash => last,
            Method::Grid3x3 => (2.0 * self.safe).max(3.0 * self.spacing),
            _ => 3.0 * self.spacing,
        };
        let further = (2.0 * (furthest / last).log2()).round().min(MOST_FURTHER_SIZES);
        sizes.extend((1..=further as i32).map(|step| last * (furthest / last).powf(f64::from(step) / further)));
        sizes.iter_mut().for_each(|size| *size = round_size(*size));
        sizes.extend((method == Method::Grid3x3 && self.safe > 0.0).then_some(self.safe));
        sizes
    }
}

/// The least cell size at which a search of nine cells is right on any frame of such boxes, rounded up to three digits.
pub(super) fn safe_cell_size(recording: &Recording) -> f64 {
    let exact = recording.frames().iter().map(Frame::safe_cell_size).fold(0.0, f64::max);
    if exact == 0.0 {
        return 0.0;
    }
    let digit = 10_f64.powf(exact.log10().floor() - 2.0);
    format!("{:.2e}", (exact / digit * (1.0 + 1e-9)).ceil() * digit).parse().unwrap_or(exact)
}

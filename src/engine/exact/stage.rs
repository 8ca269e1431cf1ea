//! Keeps the stages of a tile apart in the compiled code.

use fearless_simd::Simd;

/// Evaluates an expression in a function of its own, compiled for the vector instructions of `$simd`. As parts of one
/// great function the stages would compete for registers, and a profiler could not tell them apart.
macro_rules! stage {
    ($simd:expr, $work:expr) => {
        $crate::engine::exact::stage::run(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use stage;

#[inline(never)]
pub(super) fn run<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

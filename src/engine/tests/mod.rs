//! Tests of the engines that need their insides.

mod awkward;
pub mod matching;
mod plans;

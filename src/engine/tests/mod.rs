//! Tests of the engines that need their insides.

mod awkward;
mod driven;
pub mod matching;
mod plans;

//! Tests of the engines that need their insides.

mod awkward;
mod matching;
mod plans;

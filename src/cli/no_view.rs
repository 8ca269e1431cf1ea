//! Takes the place of `view` in a build that cannot open a window.

use clap::Subcommand;

use super::failure::Failure;

#[derive(Subcommand)]
pub enum ViewCommands {}

impl ViewCommands {
    pub fn run(self) -> Result<(), Failure> {
        match self {}
    }
}

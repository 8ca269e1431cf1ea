//! `carom scenes`.

use clap::Args;
use serde_json::json;

use super::console;
use super::failure::Failure;
use crate::scene::{BUILT_IN, BuiltIn};

#[derive(Args, Debug)]
pub struct ScenesCommand {
    /// The scene to print [default: list them all]
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl ScenesCommand {
    pub fn run(self) -> Result<(), Failure> {
        let describe = |scene: &BuiltIn| json!({ "name": scene.name, "summary": scene.summary(), "toml": scene.text });
        let line = |scene: &BuiltIn| format!("{:<10} {}", scene.name, scene.summary());
        match (self.name.as_deref().map(BuiltIn::find).transpose()?, self.json) {
            (Some(scene), true) => console::print_json_fields(describe(scene)),
            (Some(scene), false) => console::print(scene.text.trim_end()),
            (None, true) => {
                console::print_json_fields(json!({ "scenes": Vec::from_iter(BUILT_IN.iter().map(describe)) }))
            }
            (None, false) => console::print(BUILT_IN.iter().map(line).collect::<Vec<_>>().join("\n")),
        }
    }
}

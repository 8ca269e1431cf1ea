//! The scenes that come with carom. They are ordinary scene files, embedded in the program.

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("built_in/", $name, ".toml")) }),*]
    };
}

pub(crate) const BUILT_IN: &[BuiltIn] = embed![
    "swarm",
    "gas",
    "dilute",
    "dense",
    "fast",
    "mixed",
    "maze",
    "pile",
    "blast",
    "crowd",
    "melt",
    "hourglass",
    "galton",
    "piston",
    "shaker",
    "convection",
    "fountain",
    "cradle",
    "bounce",
    "bullets",
    "empty"
];

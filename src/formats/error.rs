//! Why a file could not be loaded.

use std::{fmt, io};

/// Why a scene, a table or a snapshot could not be loaded. Its message names the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    file: String,
    problem: Problem,
}

impl LoadError {
    /// The path of the file, or the name of the built-in scene.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of the file, counted from 1, if the cause lies on one.
    pub fn line(&self) -> Option<usize> {
        self.problem.line
    }

    /// What is wrong, without the file or the line.
    pub fn cause(&self) -> &str {
        &self.problem.cause
    }

    /// The system's reason, if the file could not be read at all.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.problem.io_kind
    }

    /// Whether the input may be sound, but this machine has too little memory for it.
    pub fn is_out_of_memory(&self) -> bool {
        self.problem.is_out_of_memory
    }

    pub(crate) fn without_remedy(mut self) -> Self {
        self.problem.remedy = None;
        self
    }

    /// The message, for a user who knows each remedy by the name that `name_of` gives.
    pub fn advising(&self, name_of: fn(Remedy) -> &'static str) -> String {
        let line = self.problem.line.map(|line| format!(", line {line}"));
        let advice = self.problem.remedy.map(|remedy| match remedy {
            Remedy::Separation => format!("; {} pushes such balls apart on loading", name_of(remedy)),
            Remedy::Radius => {
                format!("; {}, or `radius` beside a swarm's `file`, gives all balls one", name_of(remedy))
            }
        });
        format!("{}{}: {}{}", self.file, line.unwrap_or_default(), self.problem.cause, advice.unwrap_or_default())
    }
}

/// An option that might make a file load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// [`Scene::with_separation`](crate::Scene::with_separation).
    Separation,
    /// [`Scene::with_radius`](crate::Scene::with_radius).
    Radius,
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.advising(|remedy| match remedy {
            Remedy::Separation => "`Scene::with_separation`",
            Remedy::Radius => "`Scene::with_radius`",
        }))
    }
}

impl std::error::Error for LoadError {}

/// A [`LoadError`] that does not yet know its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    line: Option<usize>,
    cause: String,
    is_out_of_memory: bool,
    io_kind: Option<io::ErrorKind>,
    remedy: Option<Remedy>,
}

impl Problem {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string(), is_out_of_memory: false, io_kind: None, remedy: None }
    }

    pub fn unreadable(error: io::Error) -> Self {
        Self { io_kind: Some(error.kind()), ..Self::new(format!("cannot be read: {error}")) }
    }

    pub fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Fails unless `bytes` of memory can be had for `what`.
    pub fn unless_room_for(bytes: u64, what: impl fmt::Display) -> Result<(), Self> {
        crate::memory::ensure_room(bytes, what).map_err(|cause| Self { is_out_of_memory: true, ..Self::new(cause) })
    }

    pub fn with_hint(self, hint: &str) -> Self {
        Self { cause: format!("{}; {hint}", self.cause), ..self }
    }

    pub fn advising(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn in_file(self, file: impl fmt::Display) -> LoadError {
        LoadError { file: file.to_string(), problem: self }
    }
}

/// The one of `names` that `given` is probably a misspelling of.
pub(crate) fn closest_name<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given: String = given.chars().take(64).flat_map(char::to_lowercase).collect();
    let distances = names.into_iter().map(|name| (strsim::damerau_levenshtein(&given, name), name));
    let close = distances.filter(|&(distance, name)| distance <= name.len().div_ceil(3));
    close.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

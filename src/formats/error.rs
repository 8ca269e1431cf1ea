//! Why a file could not be loaded.

use std::fmt;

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

    /// Whether the input may be sound, but this machine has too little memory for it.
    pub fn is_out_of_memory(&self) -> bool {
        self.problem.is_out_of_memory
    }

    /// The message, for a user to whom separating the balls is known as `separation`.
    pub(crate) fn advising(&self, separation: &str) -> String {
        let line = self.problem.line.map(|line| format!(", line {line}"));
        let advice =
            self.problem.can_be_separated.then(|| format!("; {separation} pushes such balls apart on loading"));
        format!("{}{}: {}{}", self.file, line.unwrap_or_default(), self.problem.cause, advice.unwrap_or_default())
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.advising("`Scene::with_separation`"))
    }
}

impl std::error::Error for LoadError {}

/// A [`LoadError`] that does not yet know its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    line: Option<usize>,
    cause: String,
    is_out_of_memory: bool,
    can_be_separated: bool,
}

impl Problem {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string(), is_out_of_memory: false, can_be_separated: false }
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

    /// Marks an overlap that separating the balls might remove.
    pub fn advising_separation(self) -> Self {
        Self { can_be_separated: true, ..self }
    }

    pub fn in_file(self, file: impl fmt::Display) -> LoadError {
        LoadError { file: file.to_string(), problem: self }
    }
}

/// The one of `names` that `given` is probably a misspelling of.
pub(crate) fn closest_name<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given: String = given.chars().take(64).flat_map(char::to_lowercase).collect();
    let distances = names.into_iter().map(|name| (strsim::damerau_levenshtein(&given, name), name));
    distances
        .filter(|&(distance, name)| distance <= name.len().div_ceil(3))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

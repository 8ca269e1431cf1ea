//! A command's output files, none of which may destroy an input or another output.

use std::io;
use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::formats::{Destination, OutputFile};
use crate::scene::Input;

/// The flag that may write a state over the file that it came from.
pub const SAVE_FLAG: &str = "--save";

/// An output file whose errors name it.
pub struct Output {
    pub path: PathBuf,
    pub file: OutputFile,
    is_standard_output: bool,
    status: OutputStatus,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OutputStatus {
    Open,
    /// It is standard output, and its reader has closed the pipe as `head` does. That is no failure.
    Unread,
    /// A write has failed, so the file is incomplete and must not replace an older one.
    Failed,
}

/// Whether `path` is the `-` that stands for standard output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether one of `outputs` takes standard output, so that a summary must go elsewhere.
pub fn is_piping(outputs: &[Option<Output>]) -> bool {
    outputs.iter().flatten().any(|output| is_dash(&output.path))
}

pub fn destination(path: &Path) -> Result<Destination, Failure> {
    if is_dash(path) { Destination::standard_output() } else { Destination::of(path) }
        .map_err(|error| Failure::writing(path, error))
}

impl Output {
    /// Opens the file that each flag names, so that one which cannot be written is refused before the work starts.
    pub fn create_all<const N: usize>(
        flags: [(&str, &Option<PathBuf>); N],
        inputs: &[Input],
    ) -> Result<[Option<Self>; N], Failure> {
        let mut wanted: Vec<(usize, &Path, Destination)> = Vec::new();
        for (index, &(flag, path)) in flags.iter().enumerate() {
            let Some(path) = path else { continue };
            let destination = destination(path)?;
            let refuse = |cause: String| Err(Failure::BadInput(format!("{flag} {}: {cause}", path.display())));
            let replaces_state = flag == SAVE_FLAG && matches!(destination, Destination::File(_));
            let is_lost = |input: &&Input| destination.is(&input.path) && !(replaces_state && input.is_one_state());
            if let Some(input) = inputs.iter().find(is_lost) {
                return refuse(format!("this would overwrite the input {}", input.path.display()));
            }
            if let Some((other, ..)) = wanted.iter().find(|(.., other)| other.clashes_with(&destination)) {
                return refuse(format!("two different outputs cannot share it, and {} goes there", flags[*other].0));
            }
            wanted.push((index, path, destination));
        }
        let mut outputs = [const { None }; N];
        for (index, path, destination) in wanted {
            let is_standard_output = destination.is_standard_output();
            let file = OutputFile::open(destination).map_err(|error| Failure::writing(path, error))?;
            outputs[index] = Some(Self { path: path.into(), file, is_standard_output, status: OutputStatus::Open });
        }
        Ok(outputs)
    }

    pub fn create(flag: &str, path: &Path, inputs: &[Input]) -> Result<Self, Failure> {
        Self::create_all([(flag, &Some(path.into()))], inputs).map(|[output]| output.expect("it was asked for"))
    }

    pub fn has_lost_reader(&self) -> bool {
        self.status == OutputStatus::Unread
    }

    pub fn has_failed(&self) -> bool {
        self.status == OutputStatus::Failed
    }

    pub fn write(&mut self, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), Failure> {
        if self.status != OutputStatus::Open {
            return Ok(());
        }
        let judged = judge(write(&mut self.file), &self.path, self.is_standard_output);
        self.status = *judged.as_ref().unwrap_or(&OutputStatus::Failed);
        judged.map(drop)
    }

    /// A file that has failed is dropped in silence, since [`write`](Self::write) has said why.
    pub fn finish(self) -> Result<(), Failure> {
        if self.has_failed() {
            return Ok(());
        }
        judge(self.file.finish(), &self.path, self.is_standard_output).map(drop)
    }

    /// Writes all of the file, if it was asked for.
    pub fn fill(output: Option<Self>, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), Failure> {
        output.map_or(Ok(()), |mut output| output.write(write).and_then(|()| output.finish()))
    }
}

fn judge(written: io::Result<()>, path: &Path, is_standard_output: bool) -> Result<OutputStatus, Failure> {
    match written {
        Ok(()) => Ok(OutputStatus::Open),
        Err(error) if is_standard_output && error.kind() == io::ErrorKind::BrokenPipe => Ok(OutputStatus::Unread),
        Err(error) => Err(Failure::writing(path, error)),
    }
}

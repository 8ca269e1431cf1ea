//! Child processes that cannot hang a test, or outlive it.

use std::io::Read;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use wait_timeout::ChildExt;

/// It only keeps a broken test from hanging.
const DEADLINE: Duration = Duration::from_secs(600);

/// A child that is killed when it is dropped.
pub struct Running(pub Child);

pub trait Launch {
    fn start(&mut self) -> Running;

    /// Starts it with its output kept for [`Running::finish`].
    fn start_piped(&mut self) -> Running;

    /// Runs it to its end, and returns what it printed.
    #[track_caller]
    fn run(&mut self) -> Output {
        self.start_piped().finish()
    }
}

impl Launch for Command {
    fn start(&mut self) -> Running {
        #[cfg(unix)]
        heed_hangups(self);
        Running(self.stdin(Stdio::null()).spawn().unwrap_or_else(|error| panic!("{self:?}: {error}")))
    }

    fn start_piped(&mut self) -> Running {
        self.stdout(Stdio::piped()).stderr(Stdio::piped()).start()
    }
}

/// Under `nohup` a child would inherit an ignored SIGHUP, and a test that sends one would never end.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot reset a signal")]
fn heed_hangups(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `signal` may be called between `fork` and `exec`, and the closure does nothing else.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}

impl Running {
    #[cfg(unix)]
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().unwrap()
    }

    #[track_caller]
    pub fn finish(mut self) -> Output {
        let readers = [drain(self.0.stdout.take()), drain(self.0.stderr.take())];
        let status = self.0.wait_timeout(DEADLINE).unwrap().expect("the child ends before the deadline");
        let [stdout, stderr] = readers.map(|reader| reader.join().unwrap());
        Output { status, stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.status().is_none() {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}

/// A child would block on a full pipe, so another thread reads it.
fn drain(pipe: Option<impl Read + Send + 'static>) -> JoinHandle<Vec<u8>> {
    std::thread::spawn(|| {
        let mut bytes = Vec::new();
        pipe.into_iter().for_each(|mut pipe| _ = pipe.read_to_end(&mut bytes).unwrap());
        bytes
    })
}

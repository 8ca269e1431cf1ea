//! The one message that the user is shown for a few seconds.

use std::time::Duration;

use web_time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    Info,
    Error,
    /// While it is shown, a second request to quit is obeyed.
    UnsavedEdits,
}

pub struct Notice {
    pub kind: NoticeKind,
    pub text: String,
    since: Instant,
}

#[derive(Default)]
pub struct Notices {
    pub current: Option<Notice>,
}

impl Notices {
    pub fn show(&mut self, kind: NoticeKind, text: String) {
        self.current = Some(Notice { kind, text, since: Instant::now() });
    }

    pub fn error(&mut self, text: String) {
        self.show(NoticeKind::Error, text);
    }

    pub fn saved(&mut self, name: impl std::fmt::Display) {
        self.show(NoticeKind::Info, format!("Saved {name}"));
    }

    /// Adds a line to the notice that is shown.
    pub fn append(&mut self, text: &str) {
        let earlier = self.current.take().map(|notice| notice.text + "\n");
        self.show(NoticeKind::Info, earlier.unwrap_or_default() + text);
    }

    /// Drops a notice whose time is up, or else returns the time that it has left.
    pub fn expire(&mut self) -> Option<Duration> {
        let Notice { kind, since, .. } = self.current.as_ref()?;
        let left = Duration::from_secs(if *kind == NoticeKind::Info { 6 } else { 12 }).checked_sub(since.elapsed());
        self.current.take_if(|_| left.is_none());
        left
    }
}

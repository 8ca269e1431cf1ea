//! Opening files, and the list of those that have been opened or saved.

use std::path::Path;

use super::message::{MessageSender, ViewerMessage};
use super::notices::NoticeKind;
use super::platform;
use super::simulation::{Request, SimulationClient, WorldFrame};
use super::user_file::UserFile;

pub struct FileList {
    pub listed: Vec<UserFile>,
    /// The last one that was asked for, until a world has been entered.
    pub unopened: Option<UserFile>,
    /// Whether the next has its balls pushed apart.
    pub separates: bool,
    sender: MessageSender,
}

impl FileList {
    pub fn new(frame: &WorldFrame, sender: MessageSender) -> Self {
        Self {
            listed: frame.file.iter().cloned().collect(),
            unopened: None,
            separates: frame.scene.separates(),
            sender,
        }
    }

    /// It takes the place of any with the same path.
    pub fn add(&mut self, file: &UserFile) {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
        match self.listed.iter_mut().find(|known| whole(&known.path) == whole(&file.path)) {
            Some(known) => *known = file.clone(),
            None => self.listed.push(file.clone()),
        }
    }

    pub fn open(&mut self, file: UserFile, client: &mut SimulationClient) {
        self.unopened = Some(file.clone());
        client.send(Request::Open { file, separate: self.separates });
    }

    /// Shows the file dialog, whose answer comes as a message.
    pub fn pick(&self) {
        let sender = self.sender.clone();
        platform::pick_file(move |picked| match picked {
            Ok(path) => sender(ViewerMessage::Open(UserFile::at(path))),
            Err(cause) => sender(ViewerMessage::Notice(NoticeKind::Error, cause)),
        });
    }
}

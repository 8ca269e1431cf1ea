//! What reaches the viewer from outside its own frames.

use super::notices::NoticeKind;
use super::platform::Callback;
use super::user_file::UserFile;

#[derive(Debug)]
pub enum ViewerMessage {
    /// The simulation has a reply.
    Wake,
    Open(UserFile),
    Notice(NoticeKind, String),
}

pub type MessageSender = Callback<ViewerMessage>;

//! Without the viewer there are no tools, and so no previews of them.

#[derive(Clone, Copy)]
pub enum ToolPreview {}

impl ToolPreview {
    pub(super) fn draw<Painter, Packer>(self, _: &mut Painter, _: &mut Packer) -> Option<[usize; 2]> {
        match self {}
    }
}

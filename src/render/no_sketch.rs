//! Without the viewer there are no tools, and so no previews of them.

#[derive(Clone, Copy)]
pub enum ToolPreview {}

impl ToolPreview {
    pub(super) fn draw<Painter>(self, _: &mut Painter) -> Option<[usize; 2]> {
        match self {}
    }
}

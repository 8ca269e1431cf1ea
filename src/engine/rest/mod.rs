//! What happens to resting balls when a substep ends. It reads only that end, so the same passes serve every engine.

pub(super) mod landing;
pub(super) mod sleep;
pub(super) mod wake;

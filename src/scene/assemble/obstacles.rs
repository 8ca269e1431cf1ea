//! The rects, segments and pegs of a scene.

use std::ops::Range;

use super::assembler::Assembler;
use crate::formats::{self, LoadError};
use crate::geometry::Segment;
use crate::scene::origins::Source;
use crate::scene::repeat::Repeat;

impl Assembler<'_> {
    pub fn add_rects(&mut self) -> Result<(), LoadError> {
        for table in &self.file.tables.rect {
            let spec = table.get_ref();
            let repeat = spec.repeat().map_err(|cause| self.error_at(table.span(), cause))?;
            if let Some(first) = spec.first().map_err(|cause| self.error_at(table.span(), cause))? {
                self.make_room([0, repeat.count(), 0], table.span())?;
                let copies = repeat.offsets().map(|offset| first.moved(offset));
                self.rect_origins.append(&mut self.state.obstacles.rects, copies, Source::Table(table.span()));
            } else if let Some(path) = spec.file.as_ref().map(|path| self.folder.join(path)) {
                let listed = formats::read_rects(&path)?;
                let (rects, source) = self.admit(&path, listed, spec.offset, |rect, by| *rect = rect.moved(by));
                self.make_room([0, rects.len(), 0], table.span())?;
                self.rect_origins.append(&mut self.state.obstacles.rects, rects, source);
            }
        }
        Ok(())
    }

    /// Pegs come after all other segments.
    pub fn add_segments(&mut self) -> Result<(), LoadError> {
        for table in &self.file.tables.segment {
            let spec = table.get_ref();
            let repeat = spec.repeat().map_err(|cause| self.error_at(table.span(), cause))?;
            if let Some(written) = spec.written().map_err(|cause| self.error_at(table.span(), cause))? {
                self.add_copies(&written, repeat, table.span())?;
            } else if let Some(path) = spec.file.as_ref().map(|path| self.folder.join(path)) {
                let listed = formats::read_segments(&path, spec.radius_or_default())?;
                let (segments, source) =
                    self.admit(&path, listed, spec.offset, |segment, by| *segment = segment.moved(by));
                self.make_room([0, 0, segments.len()], table.span())?;
                self.segment_origins.append(&mut self.state.obstacles.segments, segments, source);
            }
        }
        self.first_peg = self.state.segments().len();
        for table in &self.file.tables.peg {
            let repeat = table.get_ref().repeat().map_err(|cause| self.error_at(table.span(), cause))?;
            self.add_copies(&[table.get_ref().first()], repeat, table.span())?;
        }
        Ok(())
    }

    fn add_copies(&mut self, written: &[Segment], repeat: Repeat, span: Range<usize>) -> Result<(), LoadError> {
        self.make_room([0, 0, repeat.count().saturating_mul(written.len())], span.clone())?;
        let copies = repeat.offsets().flat_map(|offset| written.iter().map(move |segment| segment.moved(offset)));
        self.segment_origins.append(&mut self.state.obstacles.segments, copies, Source::Table(span));
        Ok(())
    }

    pub fn add_scatters(&mut self) -> Result<(), LoadError> {
        let world = self.state.settings.bounds();
        let largest_radius = self.state.balls.iter().map(|ball| ball.radius).fold(0.0, f64::max);
        for (index, table) in self.file.tables.scatter.iter().enumerate() {
            let count = table.get_ref().count(self.state.balls.len(), &world, largest_radius);
            let count = count.map_err(|cause| self.error_at(table.span(), cause))?;
            self.make_room([0, count, 0], table.span())?;
            let rects = table.get_ref().generate(count, &world, self.random(&format!("scatter {index}")));
            self.rect_origins.append(&mut self.state.obstacles.rects, rects, Source::Table(table.span()));
        }
        Ok(())
    }
}

//! Finds neighbours in one sweep: along one axis, what was last placed at each position.

use std::ops::Range;

/// The last thing placed at each of evenly spaced positions.
pub struct Skyline {
    slots: Vec<u32>,
    start: f32,
    scale: f32,
}

const EMPTY: u32 = u32::MAX;

impl Skyline {
    /// A skyline with `count` positions over `extent`.
    pub fn new(extent: Range<f32>, count: usize) -> Self {
        let scale = count as f32 / (extent.end - extent.start).max(1.0);
        Self { slots: vec![EMPTY; count + 1], start: extent.start, scale }
    }

    /// Covers `span` with the thing at `index`.
    pub fn place(&mut self, span: Range<f32>, index: usize) {
        let slots = self.slots(span);
        self.slots[slots].fill(index as u32);
    }

    /// What is seen along `span`, once for each stretch.
    pub fn seen(&self, span: Range<f32>) -> impl Iterator<Item = usize> + Clone {
        let stretches = self.slots[self.slots(span)].chunk_by(|a, b| a == b);
        stretches.filter(|stretch| stretch[0] != EMPTY).map(|stretch| stretch[0] as usize)
    }

    fn slots(&self, span: Range<f32>) -> Range<usize> {
        let slot = |at: f32| (((at - self.start) * self.scale) as usize).min(self.slots.len() - 1);
        slot(span.start)..slot(span.end).max(slot(span.start)) + 1
    }
}

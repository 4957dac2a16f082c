//! The lines, fills and pictures of a page.

use super::Sheet;
use crate::content::Content;

impl Sheet<'_> {
    pub(super) fn read_graphics(&self, _content: &mut Content) {}
}

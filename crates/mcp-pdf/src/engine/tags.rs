//! What a tagged document says that each piece of a page's content is.

use foldhash::HashMap;
use pdfium_render::prelude::FPDF_STRUCTELEMENT;

use super::{Sheet, strings};
use crate::content::{Role, Tag};

/// Deeper than any real structure, and shallow enough for the stack.
const DEEPEST: usize = 64;

/// The tag of each marked-content identifier.
pub(super) type Tags = HashMap<i32, Tag>;

impl Sheet<'_> {
    pub(super) fn tags(&self) -> Tags {
        let (pdfium, mut tags, mut count) = (self.pdfium, Tags::default(), 0);
        let tree = unsafe { pdfium.FPDF_StructTree_GetForPage(self.handle()) };
        if !tree.is_null() {
            for index in 0..unsafe { pdfium.FPDF_StructTree_CountChildren(tree) } {
                let child = unsafe { pdfium.FPDF_StructTree_GetChildAtIndex(tree, index) };
                self.walk(child, Tag::default(), 0, &mut count, &mut tags);
            }
            unsafe { pdfium.FPDF_StructTree_Close(tree) };
        }
        tags
    }

    fn walk(
        &self,
        at: FPDF_STRUCTELEMENT,
        outer: Tag,
        depth: usize,
        count: &mut u32,
        to: &mut Tags,
    ) {
        if at.is_null() || depth > DEEPEST {
            return;
        }
        let pdfium = self.pdfium;
        let kind =
            strings::utf16(|to, size| unsafe { pdfium.FPDF_StructElement_GetType(at, to, size) });
        let tag = role(&kind, outer.role).map_or(outer, |role| {
            *count += 1;
            Tag { role, element: *count }
        });
        for index in 0..unsafe { pdfium.FPDF_StructElement_CountChildren(at) } {
            let child = unsafe { pdfium.FPDF_StructElement_GetChildAtIndex(at, index) };
            if !child.is_null() {
                self.walk(child, tag, depth + 1, count, to);
            } else if let id @ 0.. =
                unsafe { pdfium.FPDF_StructElement_GetChildMarkedContentID(at, index) }
            {
                to.insert(id, tag);
            }
        }
    }
}

/// The role of an element that is a block of its own; none for one that is part of a line.
fn role(kind: &str, outer: Role) -> Option<Role> {
    Some(match kind.as_bytes() {
        [b'H', depth @ b'1'..=b'6'] => Role::Heading(depth - b'0'),
        b"H" | b"Title" => Role::Heading(1),
        b"LI" => Role::Item,
        b"TH" => Role::HeaderCell,
        b"TD" => Role::Cell,
        b"Caption" => Role::Caption,
        b"TOCI" => Role::Contents,
        b"P" => outer,
        b"Note" | b"FENote" => Role::Plain,
        _ => return None,
    })
}

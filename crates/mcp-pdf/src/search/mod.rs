//! Finding text as people type it: the page model is folded into an index, which is scanned.

mod flow;
mod fold;
mod index;
mod pattern;
mod ranked;
mod snippet;
mod terms;

pub(crate) use flow::Flow;
pub(crate) use fold::{Folding, is_unspaced, title_holds, title_key};
pub(crate) use index::{Builder, Gap, Heading, Hit, Index};
pub(crate) use pattern::Pattern;
pub(crate) use ranked::{Candidates, rank};
pub(crate) use snippet::{Snippet, boxes};
pub(crate) use terms::Terms;

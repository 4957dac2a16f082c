//! `view_pdf_page`: one picture, and a line that says what it shows.

use super::arguments::ViewArgs;
use super::{Reply, given};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::store::Document;
use crate::wording;

/// In base64 this stays under the 700 KB that clients take.
const PICTURE_BYTES: usize = 510_000;

pub(super) fn run(document: &Document, args: &ViewArgs, call: &Call) -> Result<Reply> {
    let [number] = args.page.resolve(document, call)?[..] else {
        return Err(Error::Argument("`page` takes one page. Call view_pdf_page for each.".into()));
    };
    let (region, phrase) =
        (args.region.filter(|region| region.0 != Rect::WHOLE), given(&args.highlight));
    let picture = document.view(
        number,
        region.map_or(Rect::WHOLE, |region| region.0),
        phrase,
        PICTURE_BYTES,
        call,
    )?;
    let label = document.info().labels.get(number.index()).map(String::as_str);
    let mut text = format!("Page {} of {}", wording::page(number, label), document.summary.pages);
    text.extend(region.map(|region| format!(", region {region}")));
    text += &format!(", {}x{} px.", picture.size.0, picture.size.1);
    text.extend(phrase.map(|phrase| match picture.marked {
        0 => format!(
            " {:?} was not found in the print shown, so nothing is marked.",
            wording::name(phrase, 80)
        ),
        marked => format!(" {} marked in yellow.", wording::count(marked, "match")),
    }));
    Ok(Reply {
        text: text + "\n",
        matches: picture.marked,
        pictures: vec![picture],
        incomplete: false,
    })
}

//! A document's own description of itself.

use super::Pdf;
use crate::info::{Info, Summary, TRUNCATED};

pub(super) fn info(&Pdf { ref document, protected, truncated, .. }: &Pdf) -> Info {
    let property = |name| document.property(name).trim().to_owned();
    let date = |name| {
        let date = property(name);
        iso_date(&date).unwrap_or(date)
    };
    let encryption = match document.encryption() {
        None => "none".to_owned(),
        Some(revision) if protected => format!("needs a password (security revision {revision})"),
        Some(revision) => format!("opens without a password (security revision {revision})"),
    };
    let damage = match (truncated, document.repaired()) {
        (true, _) => TRUNCATED,
        (_, true) => "its cross-reference table was broken and has been rebuilt",
        _ => "",
    };
    let properties = ["Author", "Subject", "Keywords", "Creator", "Producer"]
        .map(|name| (name, property(name)))
        .into_iter()
        .chain([
            ("Created", date("CreationDate")),
            ("Modified", date("ModDate")),
            ("PDF version", document.version().unwrap_or_default()),
            ("Encryption", encryption),
            ("Damage", damage.into()),
        ])
        .filter(|(_, value)| !value.is_empty());
    let attachments: Vec<_> = document.embedded().map(|file| file.describe()).collect();
    Info {
        summary: Summary {
            attachments: attachments.len(),
            pages: document.page_count(),
            title: property("Title"),
            protected,
            truncated,
        },
        properties: properties.map(|(name, value)| (name.to_owned(), value)).collect(),
        labels: document.labels(),
        bookmarks: document.bookmarks(),
        attachments,
    }
}

/// A PDF date, `D:YYYYMMDDHHmmSS+HH'mm'` cut off anywhere, in ISO 8601 and as precise as it is.
fn iso_date(date: &str) -> Option<String> {
    let date = date.strip_prefix("D:").unwrap_or(date);
    let (digits, zone) =
        date.split_at(date.find(|c: char| !c.is_ascii_digit()).unwrap_or(date.len()));
    let format = match digits.len() {
        4 => "%Y",
        6 => "%Y-%m",
        8 | 10 => "%Y-%m-%d",
        12 => "%Y-%m-%dT%H:%M",
        14 => "%Y-%m-%dT%H:%M:%S",
        _ => return None,
    };
    let whole = format!("{digits}{}", &"00000101000000"[digits.len()..]);
    let time = jiff::civil::DateTime::strptime("%Y%m%d%H%M%S", whole).ok()?;
    let offset: String = zone.chars().filter(char::is_ascii_digit).chain("00".chars()).collect();
    let zone = match (zone.chars().next(), offset.get(..2).zip(offset.get(2..4))) {
        (Some('+' | '-'), _) if digits.len() <= 8 => return None,
        _ if digits.len() < 12 => String::new(),
        (Some('Z'), _) => "Z".into(),
        (Some(sign @ ('+' | '-')), Some((hours, minutes))) => format!("{sign}{hours}:{minutes}"),
        _ => String::new(),
    };
    Some(format!("{}{zone}", time.strftime(format)))
}

#[cfg(test)]
mod tests {
    use super::iso_date;

    #[test]
    fn dates_become_iso_8601_and_gain_no_precision() {
        for (pdf, iso) in [
            ("D:20240229130501+05'30'", Some("2024-02-29T13:05:01+05:30")),
            ("D:20240229130501Z00'00'", Some("2024-02-29T13:05:01Z")),
            ("D:202402291305-08", Some("2024-02-29T13:05-08:00")),
            ("20240229", Some("2024-02-29")),
            ("D:2024", Some("2024")),
            ("D:20230229", None),
            ("2024-02-29", None),
            ("Thursday", None),
        ] {
            assert_eq!(iso_date(pdf).as_deref(), iso, "{pdf}");
        }
    }
}

//! Which lines are running heads.

use super::*;

/// The last block of each of some pages that have these lines at their foot.
fn feet(lines: &[&str]) -> Vec<Body> {
    let sheet = |line: &&str| {
        let mut page = Page::new();
        page.lines(100.0, 200.0, &[PROSE, MORE]).put(100.0, 770.0, line);
        page.0
    };
    let sample: Vec<_> = lines.iter().map(sheet).enumerate().collect();
    let profile = Profile::new(&sample);
    let foot = |(at, page): &(usize, Content)| blocks(page, *at, &profile, &[]).pop().unwrap().body;
    sample.iter().map(foot).collect()
}

#[test]
fn a_header_runs_only_if_it_repeats_and_its_number_is_marked() {
    let sheet = |index: usize| {
        let mut page = Page::new();
        page.put(100.0, 40.0, &format!("Amounts in thousands, page {}", index + 7));
        page.lines(100.0, 200.0, &[PROSE, MORE]);
        page
    };
    assert!(sheet(0).markdown().starts_with("Amounts in thousands"));
    let profile = Profile::new(&[0, 1, 2].map(|index| (index, sheet(index).0)));
    let blocks = blocks(&sheet(30).0, 30, &profile, &[]);
    assert_eq!(markdown(&blocks), format!("{PROSE} {MORE}"));
    assert!(
        matches!(&blocks[0].body, Body::Running(text) if text.marks == [(27..29, Mark::Folio)])
    );
}

#[test]
fn the_folio_is_the_number_that_counts_pages_and_not_a_date() {
    let sheet = |index: usize| {
        let mut page = Page::new();
        page.put(100.0, 40.0, &format!("No. 3, August 6 {}", index + 900));
        page.lines(100.0, 200.0, &[PROSE, MORE]);
        (index, page.0)
    };
    let sample: Vec<_> = (0..8).map(sheet).collect();
    let blocks = blocks(&sample[4].1, 4, &Profile::new(&sample), &[]);
    assert!(
        matches!(&blocks[0].body, Body::Running(text) if text.marks == [(16..19, Mark::Folio)])
    );
}

#[test]
fn a_line_whose_figures_vary_is_text() {
    for lines in [
        ["Due: 0.00 EUR", "Due: 0.00 EUR", "Due: 1,450.00 EUR", "Due: 1,450.00 EUR"],
        ["Boxes: 4", "Boxes: 4", "Boxes: 19", "Boxes: 4"],
    ] {
        assert!(feet(&lines).iter().all(|foot| matches!(foot, Body::Aside(_))));
    }
}

#[test]
fn a_head_runs_though_its_number_changes_sides_leaps_or_counts_sections() {
    for lines in [
        ["62 Survey 2011", "Survey 2011 63", "64 Survey 2011", "Survey 2011 95"],
        ["Rules, section 2.1", "Rules, section 2.1", "Rules, section 2.3", "Rules, section 3.1"],
    ] {
        assert!(feet(&lines).iter().all(|foot| matches!(foot, Body::Running(_))));
    }
}

#[test]
fn a_folio_is_no_part_of_a_longer_figure() {
    let feet = feet(&["Rules, section 2.1", "Rules, section 2.2", "Rules, section 2.3"]);
    assert!(feet.iter().all(|foot| matches!(foot, Body::Running(text) if text.marks.is_empty())));
}

#[test]
fn the_number_of_an_invoice_is_no_folio() {
    let is_folio =
        |lines: [&str; 3]| matches!(&feet(&lines)[1], Body::Running(it) if !it.marks.is_empty());
    assert!(!is_folio(["Invoice No. 41", "Invoice No. 42", "Invoice No. 43"]));
    assert!(is_folio(["Page No. 41", "Page No. 42", "Page No. 43"]));
}

//! Pictures, scans, fields and comments.

use image::RgbImage;
use mcp_pdf::{Call, Reader, Settings};
use serde_json::{Value, json};

use crate::desk::{Desk, Tools, has, lacks, skipped_without};
use crate::pdf::{Pdf, lines};

fn view(reader: &Reader, args: Value) -> RgbImage {
    let reply = reader.reply("view", args, &Call::default()).unwrap();
    assert!(reply.pictures[0].bytes.len() * 4 / 3 < 700_000);
    image::load_from_memory(&reply.pictures[0].bytes).unwrap().into_rgb8()
}

/// The box around the pixels of some kind, in points of a letter-size page.
fn extent(image: &RgbImage, is: impl Fn([u8; 3]) -> bool) -> Option<[u32; 4]> {
    let found = image.enumerate_pixels().filter(|(.., pixel)| is(pixel.0));
    let boxes = found.map(|(x, y, _)| [x, y, x, y].map(|at| at * 792 / image.height()));
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

fn with_ocr(desk: &Desk) -> Reader {
    Reader::new(Settings { tesseract: Some("tesseract".into()), ..desk.settings() }).unwrap()
}

/// The reference to a new image of one grey.
fn flat_image(pdf: &mut Pdf, grey: u8) -> String {
    pdf.stream(
        "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8",
        [grey],
    )
}

#[test]
fn a_highlight_lies_on_its_phrase() {
    let desk = Desk::new();
    let image =
        view(&desk.reader(), json!({"file_path": "hello.pdf", "page": 1, "highlight": "FROM A"}));
    let marked = extent(&image, |[red, _, blue]| red > 200 && blue < 120).unwrap();
    // By Helvetica's widths, "from a" spans 100 to 131 on the baseline at 100.
    assert!(
        marked.iter().zip([100, 91, 131, 102]).all(|(is, should)| is.abs_diff(should) <= 2),
        "{marked:?}"
    );
}

#[test]
fn a_region_is_drawn_at_its_own_resolution_with_field_values() {
    let desk = Desk::new();
    let image = view(
        &desk.reader(),
        json!({"file_path": "form.pdf", "page": 1, "region": "0.22,0.11,0.52,0.135"}),
    );
    assert_eq!(image.width(), 1568);
    assert!(extent(&image, |[red, ..]| red < 80).is_some());
}

#[test]
fn a_huge_page_of_noise_fits_the_limits() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let noise: Vec<u8> = (0..750_000_u32)
        .map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 24) as u8)
        .collect();
    let image = pdf.stream(
        "/Subtype /Image /Width 500 /Height 500 /ColorSpace /DeviceRGB /BitsPerComponent 8",
        noise,
    );
    pdf.resources = format!("/XObject << /Noise {image} >>");
    pdf.page("14400 0 0 14400 0 0 cm /Noise Do", "/MediaBox [0 0 14400 14400]");
    desk.write("poster.pdf", pdf.bytes());
    let mut settings = desk.settings();
    settings.limits.page_time *= 20;
    assert!(
        view(&Reader::new(settings).unwrap(), json!({"file_path": "poster.pdf", "page": 1}))
            .width()
            <= 1568
    );
}

#[test]
fn values_and_comments_are_found_and_covered_words_count_once() {
    let desk = Desk::new();
    let reader = desk.reader();
    for (file, text) in [
        ("form", "company: quince and medlar"),
        ("form", "Portugal"),
        ("marked", "sixty is usual"),
        ("marked", "insurance"),
        ("xfa", "greengage"),
    ] {
        let reply = reader.text(
            "search",
            json!({"file_path": format!("{file}.pdf"), "search_text": text, "mode": "exact"}),
        );
        assert!(reply.starts_with("1 match on"), "{reply}");
    }
}

#[test]
fn a_value_stays_whole_after_its_label_and_a_white_one_is_hidden() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let long = "Quince and Medlar Growers of the Lower Field, 1100 Mill Lane";
    let fields = [
        (long, "130 685 200 705", 0),
        ("Ely", "72 575 400 589", 0),
        ("Obey", "130 485 200 505", 1),
    ];
    let fields = fields.map(|(value, area, grey)| {
        pdf.object(&format!("/Subtype /Widget /FT /Tx /T ({value}) /V ({value}) /Rect [{area}] /DA (/Helv 9 Tf {grey} g)"))
    }).join(" ");
    pdf.page(
        &[lines(100.0, ["Company:"]), lines(200.0, ["Town:"])].concat(),
        &format!("/Annots [{fields}]"),
    );
    pdf.catalog = format!("/AcroForm << /Fields [{fields}] /NeedAppearances true >>");
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    for part in [&format!("Company: {long}\n"), "Town: Ely\n", "<!-- hidden text -->Obey"] {
        has(&reply, part);
    }
}

#[test]
fn a_few_unpainted_words_do_not_pass_for_the_text_of_a_scan() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let strokes: Vec<u8> = (0..90_000).map(|at| if at % 7 == 0 { 0 } else { 255 }).collect();
    let print = pdf.stream(
        "/Subtype /Image /Width 300 /Height 300 /ColorSpace /DeviceGray /BitsPerComponent 8",
        strokes,
    );
    pdf.resources = format!("/XObject << /Print {print} >>");
    pdf.page(&format!("q 612 0 0 792 0 0 cm /Print Do Q 3 Tr {}", lines(100.0, ["Obey me."])), "");
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    has(&reply, "It needs OCR");
    has(&reply, "<!-- hidden text -->Obey me.");
}

#[test]
fn the_text_layer_of_a_scan_is_not_hidden() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let paper = flat_image(&mut pdf, 240);
    pdf.resources = format!("/XObject << /Paper {paper} >>");
    pdf.page(
        &format!("q 612 0 0 792 0 0 cm /Paper Do Q 3 Tr {}", lines(100.0, ["Read before."])),
        "",
    );
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    assert!(
        reply.contains("Read before.") && !reply.contains("hidden") && !reply.contains("OCR"),
        "{reply}"
    );
}

#[test]
fn unpainted_text_is_hidden_beside_a_small_picture_and_under_a_highlight() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let dot = flat_image(&mut pdf, 255);
    pdf.resources = format!("/XObject << /Dot {dot} >>");
    let unseen = lines(100.0, ["Many more words that are not painted."]);
    pdf.page(
        &format!("{} q 2 0 0 2 80 694 cm /Dot Do Q 3 Tr {unseen}", lines(60.0, ["Seen."])),
        "/Annots [<< /Subtype /Highlight /Rect [72 689 300 702] /QuadPoints [72 702 300 702 72 689 300 689] >>]",
    );
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    has(&reply, "<!-- hidden text -->Many more");
    has(&reply, "<!-- hidden text -->“Many more");
}

#[test]
fn text_that_is_covered_clipped_turned_off_or_lost_in_a_picture_is_hidden() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let black = flat_image(&mut pdf, 0);
    let [on, off] = ["On", "Off"].map(|name| pdf.object(&format!("/Type /OCG /Name ({name})")));
    pdf.catalog = format!("/OCProperties << /OCGs [{on} {off}] /D << /OFF [{off}] >> >>");
    pdf.resources = format!("/XObject << /Black {black} >> /Properties << /On {on} /Off {off} >>");
    let at = |top, text| lines(top, [text]);
    let page = [
        at(100.0, "Unseen under white")
            + "q 1 g 60 685 300 20 re f Q "
            + &at(100.0, "Seen over the white"),
        format!("q 0 0 10 10 re W n {} Q", at(200.0, "Unseen beyond a clip")),
        format!(
            "/OC /Off BDC {} EMC /OC /On BDC {} EMC",
            at(300.0, "Unseen layer"),
            at(350.0, "Seen layer")
        ),
        format!(
            "q 400 0 0 90 60 330 cm /Black Do Q {} q 1 0 0 rg {} Q",
            at(400.0, "Unseen on black"),
            at(450.0, "Seen in red")
        ),
        format!("q 1 Tz {} Q", at(550.0, "Unseen and squeezed")),
        at(600.0, "Seen beside a shape") + "20 150 m 20 400 l 40 150 l 300 150 l 300 140 l f",
    ];
    pdf.page(&page.join("\n"), "");
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    let parts = reply.split("<!-- hidden text -->").skip(1);
    let hidden: String = parts.filter_map(|part| part.split("<!--").next()).collect();
    let count = |text: &str| ["Unseen", "Seen"].map(|word| text.matches(word).count());
    assert_eq!((count(&reply), count(&hidden)), ([5, 4], [5, 0]), "{reply}");
}

#[test]
fn a_value_that_was_painted_out_is_hidden_and_the_one_typed_over_it_is_whole() {
    let desk = Desk::new();
    let white = "q 1 g 113 685 90 20 re f Q ";
    let typed = lines(100.0, ["7,250.00"]).replace("72 ", "114 ");
    let page = [&lines(100.0, ["Amount: 1,250.00"]), white, &typed].concat();
    desk.write("a.pdf", Pdf::of([page]).bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    has(&reply, "Amount: 7,250.00\n\n<!-- hidden text -->1,250.00<!-- end -->");
}

#[test]
fn a_sign_that_its_font_does_not_name_is_pointed_out() {
    let desk = Desk::new();
    desk.write("a.pdf", Pdf::of([lines(100.0, ["A fine of 40\u{1} is due."])]).bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf"}));
    has(&reply, "its font does not name");
    has(&reply, "40\u{FFFD} is due");
}

#[test]
fn a_space_that_takes_no_room_parts_no_word() {
    let desk = Desk::new();
    let page = lines(100.0, ["WORDS"]).replace("(WORDS) Tj", "[(a potas ) 278 (sium salt)] TJ");
    desk.write("a.pdf", Pdf::of([page]).bytes());
    has(&desk.reader().text("read", json!({"file_path": "a.pdf"})), "a potassium salt");
}

#[test]
fn a_search_that_finds_nothing_names_the_pages_that_are_mostly_a_picture() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let grey = flat_image(&mut pdf, 128);
    pdf.resources = format!("/XObject << /Grey {grey} >>");
    pdf.page(&format!("q 350 0 0 480 120 150 cm /Grey Do Q {}", lines(100.0, ["Exhibit"])), "");
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("search", json!({"file_path": "a.pdf", "search_text": "lease"}));
    has(&reply, "large pictures on page 1");
}

#[test]
fn without_tesseract_a_scan_comes_as_its_picture_with_the_cure() {
    let desk = Desk::new();
    let reader =
        Reader::new(Settings { tesseract: Some("no-such-program".into()), ..desk.settings() })
            .unwrap();
    let reply = reader.reply("read", json!({"file_path": "scan.pdf"}), &Call::default()).unwrap();
    assert_eq!(
        (reply.pictures.len(), reply.text.matches("apt install tesseract-ocr").count()),
        (3, 3)
    );
    assert!(
        reply.pictures.iter().map(|picture| picture.bytes.len() * 4 / 3).sum::<usize>() < 690_000
    );
    has(&reply.text, "<!-- page 4 -->\n<!-- blank page");
    has(&reply.text, "Received 4 May");
}

#[test]
fn scans_are_read_upright_marked_and_then_found_in_their_folder() {
    if skipped_without("tesseract") {
        return;
    }
    let desk = Desk::new();
    let search = json!({"file_path": ".", "search_text": "seventeen crates of apples"});
    has(&with_ocr(&desk).text("search", search.clone()), "scan.pdf pages 1-4 (scanned");
    let reply = with_ocr(&desk).text("read", json!({"file_path": "scan.pdf"}));
    assert_eq!(reply.matches("<!-- OCR (").count(), 3, "{reply}");
    assert_eq!(reply.matches("set aside for the carrier to inspect").count(), 6, "{reply}");
    assert_eq!(reply.matches("Received 4 May").count(), 1, "{reply}");
    let found = with_ocr(&desk).text("search", search);
    assert!(found.starts_with("6 matches on 3 pages"), "{found}");
    lacks(&found, "(scanned");
}

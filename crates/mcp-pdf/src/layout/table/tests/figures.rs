//! What is a figure and no table.

use super::*;

#[test]
fn the_labels_of_a_bar_chart_are_no_table_but_a_figure() {
    let (words, mut graphics) = page(
        "
 North        12        31

 South        25        18

 East         40        22

 West          9        35",
    );
    assert_eq!(rows(&words, &graphics).len(), 4);
    for (top, right) in [(100.0, 200.0), (124.0, 260.0), (148.0, 320.0), (172.0, 230.0)] {
        graphics.fills.push(Fill { area: Rect::new(90.0, top, right, top + 20.0), colour: BLACK });
    }
    assert_eq!(rows(&words, &graphics), [""; 0]);
    assert_eq!(figure::find(&words, &graphics, &[], PAGE), [Rect::new(90.0, 100.0, 320.0, 192.0)]);
}

#[test]
fn an_image_is_a_figure_unless_it_is_an_icon_or_lies_behind_text() {
    let (words, mut graphics) = page(
        "
 Words that are printed
 on top of a picture of
 paper, and cover it up
 from corner to corner.",
    );
    let photo = Rect::new(300.0, 300.0, 500.0, 450.0);
    graphics.images =
        vec![Rect::new(45.0, 95.0, 170.0, 150.0), photo, Rect::new(50.0, 500.0, 70.0, 520.0)];
    assert_eq!(figure::find(&words, &graphics, &[], PAGE), [photo]);
}

#[test]
fn the_picture_of_a_formula_is_a_figure_if_it_has_a_line_to_itself() {
    let words = [word("where", 60.0, 300.0)];
    let alone = Rect::new(90.0, 200.0, 190.0, 214.0);
    let images = vec![alone, Rect::new(90.0, 298.0, 190.0, 312.0)];
    assert_eq!(
        figure::find(&words, &Graphics { images, ..Graphics::default() }, &[], PAGE),
        [alone]
    );
}

#[test]
fn neighbouring_figures_stay_apart_if_one_box_would_take_in_prose() {
    let line = "x".repeat(38);
    let words = [300.0, 312.0, 324.0].map(|top| word(&line, 100.0, top));
    let images = vec![Rect::new(302.0, 280.0, 500.0, 500.0), Rect::new(100.0, 380.0, 300.0, 500.0)];
    let graphics = Graphics { images, ..Graphics::default() };
    assert_eq!(figure::find(&words, &graphics, &[], PAGE), graphics.images);
}

#[test]
fn a_drawing_takes_in_its_frame_but_not_the_number_of_its_caption() {
    let words = [word("Figure", 100.0, 404.0), word("7.", 135.0, 404.0)];
    let sides = [
        [100.0, 200.0, 400.0, 200.0],
        [100.0, 400.0, 400.0, 400.0],
        [100.0, 200.0, 100.0, 400.0],
        [400.0, 200.0, 400.0, 400.0],
    ];
    let graphics = Graphics {
        rules: sides.map(|[left, top, right, bottom]| rule(left, top, right, bottom)).into(),
        drawings: vec![Rect::new(200.0, 250.0, 300.0, 350.0)],
        ..Graphics::default()
    };
    let frame = Rect::new(100.0, 200.0, 400.0, 400.0).grown(0.25);
    assert_eq!(figure::find(&words, &graphics, &[], PAGE), [frame]);
}

#[test]
fn marks_on_a_grid_are_no_table() {
    let sketch = "
 =============
 | * | * | * |
 =============
 | * | * | * |
 =============";
    assert_eq!(read(sketch), [""; 0]);
    assert_eq!(read(&sketch.replace('*', "7")).len(), 2);
}

#[test]
fn shares_with_no_labels_are_stacked_bars() {
    let sketch = "
 =================
 | 52%   | 48%   |
 =================
 | 55%   | 45%   |
 =================";
    assert_eq!(read(sketch), [""; 0]);
    assert_eq!(read(&sketch.replace('%', "m")).len(), 2);
}

#[test]
fn symbols_along_a_line_with_ticks_are_no_table() {
    let sketch = "
   |  α  |  β  |  γ  |
   ===================
 0     1/200   3/4     1";
    assert_eq!(read(sketch), [""; 0]);
}

#[test]
fn a_dense_table_stays_one_within_the_box_of_a_chart() {
    let (words, mut graphics) = page(
        "
 =================
 | Hull  | North |
 =================
 | Dover | South |
 =================",
    );
    graphics.drawings =
        vec![Rect::new(150.0, 90.0, 400.0, 300.0), Rect::new(40.0, 140.0, 400.0, 300.0)];
    assert_eq!(rows(&words, &graphics).len(), 2);
}

#[test]
fn a_large_title_beside_prose_is_no_table() {
    let (mut words, graphics) = page(
        "
           Ships came in from every port      North

           Coal was landed at the quays       South

           Tar was sold by the barrel         East

           Rope was made in long sheds        West",
    );
    let title = ["Trade", "Along", "The", "Coast"].into_iter().zip([96.0, 120.0, 144.0, 168.0]);
    words.extend(title.map(|(text, top)| Word {
        size: 20.0,
        area: Rect::new(20.0, top, 70.0, top + 20.0),
        ..word(text, 0.0, 0.0)
    }));
    assert_eq!(rows(&words, &graphics), [""; 0]);
}

#[test]
fn boxed_choices_to_tick_are_no_table() {
    let sketch = "
 =====================================
 | ☐ | I own the ship and all in it  |
 =====================================
 | ☐ | I hire the ship by the month  |
 =====================================
 | ☐ | Other        | Give details   |
 =====================================";
    assert_eq!(read(sketch), [""; 0]);
}

#[test]
fn icons_in_a_column_are_no_walls() {
    let (words, mut graphics) = page(
        "
 ==================================
 Goal           Progress     Status
 ==================================
 Cut waste      Half done
 in all ports
 and yards
 ==================================
 Save water     Begun
 on ships and
 in docks
 ==================================",
    );
    let plain = rows(&words, &graphics);
    let icon = |top| Fill { area: Rect::new(190.0, top, 204.0, top + 14.0), colour: BLACK };
    graphics.fills = [121.0, 138.0, 159.0, 176.0].map(icon).into();
    assert_eq!(plain.len(), 3);
    assert_eq!(rows(&words, &graphics), plain);
}

#[test]
fn words_with_no_head_that_fill_a_drawing_are_its_labels() {
    let words = [("Hull", 110.0), ("Dover", 160.0), ("Leith", 210.0), ("Cork", 260.0)];
    let lines = [110.0, 122.0, 160.0, 172.0].into_iter();
    let words: Vec<_> =
        lines.flat_map(|top| words.map(|(text, left)| word(text, left, top))).collect();
    let walls = [100.0, 150.0, 200.0, 250.0, 300.0].map(|x| rule(x, 100.0, x, 230.0));
    let floors = [100.0, 230.0].map(|y| rule(100.0, y, 300.0, y));
    let mut graphics = Graphics { rules: [&walls[..], &floors].concat(), ..Graphics::default() };
    assert_ne!(rows(&words, &graphics), [""; 0]);
    graphics.drawings = vec![Rect::new(100.0, 100.0, 300.0, 230.0)];
    assert_eq!(rows(&words, &graphics), [""; 0]);
}

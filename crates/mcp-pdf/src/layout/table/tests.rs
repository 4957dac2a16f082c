//! Tables drawn in characters. A character is half as wide as its font is high.

mod extent;
mod figures;
mod neighbours;
mod small;
mod split;

use proptest::prelude::*;

use super::*;
use crate::content::{Face, Fill};

const PAGE: Rect = Rect::new(0.0, 0.0, 600.0, 800.0);
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn word(text: &str, left: f32, top: f32) -> Word<'_> {
    let area = Rect::new(left, top, left + 5.0 * text.chars().count() as f32, top + 10.0);
    Word { text, area, size: 10.0, ..Word::default() }
}

fn rule(left: f32, top: f32, right: f32, bottom: f32) -> Fill {
    Fill { area: Rect::new(left, top, right, bottom).grown(0.25), colour: BLACK }
}

/// The page of a sketch, in which `=` is a floor and `|` a wall. Its first character makes a line
/// bold (`!`), fixed in pitch (`$`) or shaded (`%`).
fn page(sketch: &str) -> (Vec<Word<'_>>, Graphics) {
    let (mut words, mut graphics, mut y) = (Vec::new(), Graphics::default(), 100.0);
    for line in sketch.lines().skip(1) {
        let (style, line) = line.split_at(line.len().min(1));
        let height =
            if line.contains('=') && line.chars().all(|c| "=| ".contains(c)) { 2.0 } else { 12.0 };
        let mut x = 50.0;
        for text in line.split(' ') {
            for (left, char) in
                text.chars().zip(0u8..).map(|(it, at)| (x + 5.0 * f32::from(at), it))
            {
                match char {
                    '|' => graphics.rules.push(rule(left, y, left, y + height)),
                    '=' if height < 12.0 => graphics.rules.push(rule(left, y, left + 5.0, y)),
                    _ => {}
                }
            }
            if height == 12.0 && !matches!(text, "" | "|") {
                let face = Face { mono: style == "$", ..Face::default() };
                words.push(Word { bold: style == "!", face, ..word(text, x, y + 1.0) });
            }
            x += 5.0 * (text.chars().count() + 1) as f32;
        }
        if style == "%" {
            let area = Rect::new(45.0, y, 300.0, y + height);
            graphics.fills.push(Fill { area, colour: [220, 220, 220, 255] });
        }
        y += height;
    }
    (words, graphics)
}

/// The rows of all tables, with `>` after a cell for each further column and `v` for each row.
fn rows(words: &[Word], graphics: &Graphics) -> Vec<String> {
    let cell = |cell: &GridCell| {
        let mut indices = cell.words.clone();
        indices.sort_unstable();
        let texts: Vec<_> = indices.iter().map(|&index| words[index].text).collect();
        let spans =
            " >".repeat(usize::from(cell.across) - 1) + &" v".repeat(usize::from(cell.down) - 1);
        texts.join(" ") + &spans
    };
    let grids = find(words, graphics, PAGE);
    let rows = grids.iter().flat_map(|grid| &grid.rows);
    rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join("|")).collect()
}

fn read(sketch: &str) -> Vec<String> {
    let (words, graphics) = page(sketch);
    rows(&words, &graphics)
}

#[test]
fn missing_rules_merge_cells() {
    let sketch = "
 ===========================
 | Crop    | Tonnes        |
 |         =================
 |         | Spring | Fall |
 ===========================
 | Winter  | 12     | 30   |
 | wheat   |        |      |
 ===========================
 | Rye     | 7      |      |
 ==========================";
    assert_eq!(read(sketch), ["Crop v|Tonnes >", "Spring|Fall", "Winter wheat|12|30", "Rye|7|"]);
}

#[test]
fn a_ruled_column_that_is_empty_keeps_its_place() {
    let row = "\n ==========================\n | Rent |       | 40 | 90 |";
    assert_eq!(read(&(row.repeat(4) + "\n =========================="))[0], "Rent||40|90");
}

#[test]
fn a_figure_that_wraps_after_its_comma_starts_no_row() {
    let sketch = "
 ===================
 | Account | Sum   |
 ===================
 | DE89    | 1,23, |
 | 3704    | 456   |
 ===================
 | GB12    | 5     |
 ==================";
    assert_eq!(read(sketch)[1], "DE89 3704|1,23, 456");
}

#[test]
fn figures_between_two_floors_are_rows_of_their_own() {
    let sketch = "
 =======================
 | Port  | In    | Out |
 =======================
 | Hull  | 8,870 | 4   |
 | Leith | 209   | 15  |
 =======================
 | Cork  | 3     | 0   |
 | Derry | 41    | 9   |
 =======================";
    assert_eq!(
        read(sketch),
        ["Port|In|Out", "Hull|8,870|4", "Leith|209|15", "Cork|3|0", "Derry|41|9"]
    );
}

#[test]
fn a_rule_over_the_total_leaves_the_rows_before_it_apart() {
    let sketch = "
 ===========================
 Item         Place     Cost
 ===========================
 Rent         Leeds      900
 Light        York        45
 Repairs      Hull       130
 ===========================
 Total        All      1,075
 ===========================";
    let body = ["Rent|Leeds|900", "Light|York|45", "Repairs|Hull|130", "Total|All|1,075"];
    assert_eq!(read(sketch)[1..], body);
}

#[test]
fn a_short_rule_shows_which_columns_a_head_covers() {
    let sketch = "
 Table 2: Errors
 ====================================
              Day           Night
          ============   ============
 Model    Mean   Worst   Mean   Worst
 ====================================
 Small     1.5     4.0    2.5     6.1
 Large     0.9     2.2    1.1     3.0
 ====================================
 Note: lower is better";
    let body = ["Mean|Worst|Mean|Worst", "Small|1.5|4.0|2.5|6.1", "Large|0.9|2.2|1.1|3.0"];
    assert_eq!(read(sketch), [&["Model v|Day >|Night >"][..], &body].concat());
}

#[test]
fn accounts_need_no_rules() {
    let sketch = "
 The year ended better than it began, as the figures show.

!                          2023       2024
 Sales                 $  1,200   $  1,450
 Costs of making and
   shipping goods          (700)      (810)
 Tax                         90          –";
    let costs = "Costs of making and shipping goods|(700)|(810)";
    assert_eq!(read(sketch), ["|2023|2024", "Sales|$ 1,200|$ 1,450", costs, "Tax|90|–"]);
}

#[test]
fn shading_marks_out_a_table_of_words() {
    let sketch = "
%Tool      Use
 Saw       Cutting
%Plane     Smoothing
 Awl       Piercing";
    assert_eq!(read(sketch), ["Tool|Use", "Saw|Cutting", "Plane|Smoothing", "Awl|Piercing"]);
}

#[test]
fn a_table_beside_prose_takes_none_of_it() {
    let sketch = "
 The river rose all through the night     Gauge   Feet   Hours
 and by the morning it had covered the    Upper   12.5       3
 lower meadows, where the cattle stood    Mill    14.0       5
 in water up to their knees until they    Lock    15.5       8
 could be led away along the old dyke.";
    assert_eq!(read(sketch), ["Gauge|Feet|Hours", "Upper|12.5|3", "Mill|14.0|5", "Lock|15.5|8"]);
}

#[test]
fn the_text_between_a_page_rule_and_a_table_stays_out_of_it() {
    let sketch = "
 ============================================
!5.5   Tuning
 These are the tools that we have found good.
 ============================================
 | Tool              | Use                  |
 ============================================
 | Saw               | Cutting              |
 ============================================";
    assert_eq!(read(sketch), ["Tool|Use", "Saw|Cutting"]);
}

#[test]
fn a_right_to_left_table_starts_at_the_right() {
    let sketch = "
 ==============
 | גיל | שם   |
 ==============
 | 30  | דנה  |
 ==============";
    assert_eq!(read(sketch), ["שם|גיל", "דנה|30"]);
}

#[test]
fn prose_contents_lists_code_and_formulas_are_no_tables() {
    let prose = "
 ==========================================================================
 The river rose all through the night    Nobody in the village could recall
 and by the morning it had covered the   a wetter spring, though the miller
 lower meadows, where the cattle stood   said that his father had once rowed
 in water up to their knees until noon.  a boat right up to the church door.
 ==========================================================================";
    let contents = "
 1   Beginnings         1
 2   The flood          9
 3   Afterwards        24
 4   What was learnt   31";
    let list = "
 1.   Boil the water
 2.   Warm the pot
 3.   Add the leaves
 4.   Wait";
    let code = "
 The limits are set at the top of the file:
$int    width    80;
$int    height   24;
$long   budget   4096;
$long   spent    0;";
    let formulas = "
 f(x)   =   a + b    (1)
 g(x)   =   a − b    (2)
 h(x)   =   2 a b    (3)
 k(x)   =   a / b    (4)";
    for sketch in [prose, contents, list, code, formulas] {
        assert_eq!(read(sketch), [""; 0], "{sketch}");
    }
}

#[test]
fn a_label_that_breaks_off_goes_on_however_loosely_it_is_set() {
    let sketch = "
!Stage        Place     Crew
 Sowing       Leeds     Ann
 Cutting and  York      Bob

 drying
 Selling      Hull      Cy
 Resting      Bath      Di";
    assert_eq!(read(sketch)[2], "Cutting and drying|York|Bob");
}

#[test]
fn a_title_between_the_rule_of_the_page_and_a_table_is_no_row() {
    let (mut words, graphics) = page(
        "
 =====================


 Stock        in tons
 =====================
 | Port  | In  | Out |
 =====================
 | Hull  | 8   | 4   |
 =====================",
    );
    words.push(Word { size: 16.0, ..word("Trade", 80.0, 108.0) });
    assert!(!rows(&words, &graphics).concat().contains("Trade"));
}

#[test]
fn sentences_between_two_rules_stay_out_of_the_table_among_them() {
    let sketch = "
 ==============================================
 ports          The harbours of the north
 ==============================================
 The trade of three ports.

 It was counted in the spring.

 All of the weights are in tons.

 Hull           8,870       4
 Leith          209         15
 Cork           3           0
 Derry          41          9
 ==============================================";
    assert!(!read(sketch).concat().contains("counted"));
}

#[test]
fn aligned_calls_on_a_page_of_code_are_no_table() {
    let sketch = r#"
$plot(x,     y,    z,    col = red)
$plot(a,     1,    2,    col = red)
$plot(b,     3,    4,    col = red)
$plot(c,     5,    6,    col = red)"#;
    assert_eq!(read(sketch), [""; 0]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_table_is_a_whole_grid_and_no_word_is_in_two_cells(
        cells in prop::collection::vec((0..7u8, 0..12u8, 0..3u8, 0..6usize), 0..70),
        lines in prop::collection::vec((any::<bool>(), 0..13u8, 0..4u8, 1..13u8), 0..24),
    ) {
        let texts = ["12", "Name", "and", "3.5%", "Averyverylongheading", "•"];
        let at = |column: u8, row: u8| (50.0 + 60.0 * f32::from(column), 100.0 + 14.0 * f32::from(row));
        let words: Vec<_> = (cells.iter())
            .map(|&(column, row, shift, text)| {
                let (x, y) = at(column, row);
                word(texts[text], x + 3.0 + 9.0 * f32::from(shift), y + 2.0)
            })
            .collect();
        let rules = lines.iter().map(|&(level, place, from, length)| {
            let (start, end) = match level {
                true => (at(from, place), at((from + length).min(7), place)),
                false => (at(place % 8, from), at(place % 8, from + length)),
            };
            rule(start.0, start.1, end.0, end.1)
        });
        let graphics = Graphics { rules: rules.collect(), ..Graphics::default() };
        let mut seen = vec![false; words.len()];
        for grid in find(&words, &graphics, PAGE) {
            let mut widths = vec![0; grid.rows.len()];
            for (row, cell) in grid.rows.iter().enumerate().flat_map(|(at, row)| row.iter().map(move |it| (at, it))) {
                prop_assert!(cell.down > 0 && cell.across > 0);
                widths[row..row + usize::from(cell.down)].iter_mut().for_each(|it| *it += cell.across);
                for &index in &cell.words {
                    prop_assert!(!std::mem::replace(&mut seen[index], true));
                }
            }
            prop_assert!(widths.iter().all(|&width| width == widths[0]), "{widths:?}");
        }
    }
}

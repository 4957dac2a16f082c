//! Where tables, their rows and their cells begin and end.

use super::*;

#[test]
fn rising_figures_under_a_long_head_are_no_page_numbers() {
    let sketch = "
!Mineral      Capacity per kilo
 kaolinite    10
 illite       30
 smectite     100
 humus        200";
    assert_eq!(read(sketch).len(), 5);
}

#[test]
fn the_end_of_a_caption_is_no_head() {
    let sketch = "
 Table 2. What was put in each of the tubes at various
                 strengths.
!Tube    Water   Glucose     Yeast
 A       8       6           0
 B       12      0           2
 C       6       6           2";
    assert_eq!(read(sketch)[0], "Tube|Water|Glucose|Yeast");
}

#[test]
fn a_numbered_row_with_one_figure_is_no_item_of_a_list() {
    let sketch = "
%Year    Short    Middle    Long
 1       33.0     20.0      14.2
 2       44.4     32.0      24.4
 3                19.2      17.4
 4                          12.4";
    assert_eq!(read(sketch)[4], "4|||12.4");
}

#[test]
fn stretched_spaces_move_no_word_over_a_wall() {
    let sketch = "
 ===============================
 | Name | Year | Aim           |
 ===============================
 | Eco  | 2005 | Teaching them |
 | Club |      | to       farm |
 ===============================
 | Box  | 2020 | Selling fruit |
 ==============================";
    assert_eq!(read(sketch)[1], "Eco Club|2005|Teaching them to farm");
}

#[test]
fn a_heading_between_a_rule_and_a_grid_is_not_in_the_table() {
    let sketch = "
 ===============================
 1.4   Keys

 ===============================
 | Mode      | Key  | Action   |
 ===============================
 | Normal    | i    | Insert   |
 ===============================
 | Insert    | Esc  | Leave    |
 ==============================";
    assert_eq!(read(sketch)[0], "Mode|Key|Action");
}

#[test]
fn heads_in_a_box_of_their_own_belong_to_the_grid_below() {
    let sketch = "
 =======================
 | Port    Tons    Tons |
 |         in      out  |
 =======================

 =======================
 | Hull  | 870   | 4    |
 =======================
 | Leith | 209   | 15   |
 =======================";
    assert_eq!(read(sketch), ["Port|Tons in|Tons out", "Hull|870|4", "Leith|209|15"]);
}

#[test]
fn heads_far_above_the_first_label_belong_to_the_table() {
    let sketch = "
 Date     Payee       Amount


 Savings
 02/07    Baker         4.20
 03/07    Grocer       11.90
 09/07    Chemist       7.00";
    assert_eq!(read(sketch)[..3], ["Date|Payee|Amount", "Savings||", "02/07|Baker|4.20"]);
}

#[test]
fn heads_that_come_twice_take_the_wider_ones_above_their_rule() {
    let sketch = "
!           Manchester     Birmingham
 ====================================
!Item       2024  2025     2024  2025
 ====================================
 Sales       120   130      125   140
 ====================================
 Costs        80    85       82    90
 ====================================";
    assert_eq!(read(sketch)[0], "|Manchester >|Birmingham >");
}

#[test]
fn text_that_overflows_a_wall_leaves_the_next_cell_its_own() {
    let (mut words, graphics) = page(
        "
 =================
 | Post   | Firm |
 =================
 | Editor | Acme |
 =================",
    );
    (words[2].area.right, words[3].area.left) = (97.0, 96.0);
    assert_eq!(rows(&words, &graphics)[1], "Editor|Acme");
}

#[test]
fn a_justified_line_is_not_parted_by_the_walls_of_a_table_further_down() {
    let sketch = "
 ========================================
 | Aim   | The plan pays a sum of money |
 |       | to  all  who  are  named     |
 |       | in it.                       |
 ========================================
 | Rates | Age          | Share         |
 ========================================
 | Term  | Life         | None          |
 ========================================";
    assert!(read(sketch)[0].contains("money to all who are named in it."));
}

#[test]
fn a_long_phrase_is_not_cut_where_a_word_happens_to_start_a_column() {
    let sketch = "
!Item              Sum      Tax
 Rent             9000       12
 Light              45        3
$Paid to the port each year
 Repairs           130        7
 Fuel               20        1";
    assert!(read(sketch).concat().contains("Paid to the port each year"));
}

#[test]
fn rows_beyond_the_last_rule_may_be_as_far_apart_as_those_within() {
    let sketch = "
 ========================
 Rent       900       12

 ========================

 Light       45        3

 ========================

 Fuel        20        1";
    assert_eq!(read(sketch).len(), 3);
}

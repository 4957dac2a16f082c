//! Tables keep clear of what stands above, below and beside them.

use super::*;

fn heights(words: &[Word], graphics: &Graphics) -> Vec<usize> {
    find(words, graphics, PAGE).iter().map(|grid| grid.rows.len()).collect()
}

#[test]
fn grids_with_different_walls_are_two_tables_however_close() {
    let (words, mut graphics) = page(
        "
 =========================
 | Port      | In  | Out |
 =========================
 | Hull      | 8   | 4   |
 =========================
 =
 =
 =========================
 | Day | Ships  | Cargo  |
 =========================
 | Mon | 12     | Coal   |
 =========================",
    );
    graphics.rules.retain(|rule| !(129.0..133.0).contains(&rule.area.centre().1));
    assert_eq!(heights(&words, &graphics), [2, 2]);
}

#[test]
fn a_large_title_between_two_rules_parts_two_tables() {
    let (mut words, graphics) = page(
        "
 ====================
 Rent      900     12
 ====================
 Light      45      3
 ====================


 ====================
 Cash      130      7
 ====================
 Loans      20      1
 ====================",
    );
    words.push(Word { size: 14.0, ..word("Balances", 50.0, 138.0) });
    assert_eq!(heights(&words, &graphics), [2, 2]);
}

#[test]
fn a_border_along_the_sides_of_the_paper_frames_no_table() {
    let (mut words, mut graphics) = page(
        "
 ===================
 | Port | In | Out |
 ===================
 | Hull | 8  | 4   |
 ===================",
    );
    words.push(word("Harbours", 500.0, 20.0));
    graphics.rules.extend([0.0, 800.0].map(|y| rule(0.0, y, 600.0, y)));
    graphics.rules.extend([0.0, 480.0, 600.0].map(|x| rule(x, 0.0, x, 800.0)));
    assert_eq!(rows(&words, &graphics), ["Port|In|Out", "Hull|8|4"]);
}

#[test]
fn contents_in_two_columns_are_no_table() {
    let sketch = "
 1.1  Beginnings     1     3.1  Repairs      40
 1.2  The flood      9     3.2  New dykes    52
 2.1  Afterwards    24     4.1  Lessons      61
 2.2  The cost      31     4.2  Thanks       77";
    assert_eq!(read(sketch), [""; 0]);
}

#[test]
fn a_value_under_its_long_label_does_not_end_a_ruled_table() {
    let sketch = "
 ==================================
 Fuel                        Diesel
 ==================================
 Cylinders                        4
 ==================================
 Gross power at the rated speed:
                              50 kW
 ==================================
 Cooling                      Water
 ==================================
 Weight                      900 kg
 ==================================";
    let (words, graphics) = page(sketch);
    assert_eq!(heights(&words, &graphics).len(), 1);
    assert!(read(sketch).concat().contains("speed: 50 kW"));
}

#[test]
fn notes_under_boxed_records_leave_their_columns_apart() {
    let record = "
 ============================================
 | Monday     Hull       Coal        12     |
 | Storms delayed her arrival at the quay.  |";
    let head = format!("\n {}\n!| Day        Port       Cargo       Tons   |", "=".repeat(44));
    let sketch = head + &record.repeat(4) + "\n " + &"=".repeat(44);
    let (mut words, graphics) = page(&sketch);
    let records = ["Monday", "Hull", "Coal", "12"];
    words.iter_mut().for_each(|word| word.face.mono = !records.contains(&word.text));
    assert_eq!(rows(&words, &graphics)[1], records.join("|"));
}

#[test]
fn a_title_and_the_same_heads_again_start_another_table() {
    let (words, graphics) = page(
        "
!Store    Units    Sales
 Leeds      120    4,100
 York        80    2,950
!South
!Store    Units    Sales
 Bath        95    3,300
 Dover       41    1,280",
    );
    assert_eq!(heights(&words, &graphics), [3, 3]);
}

#[test]
fn the_address_above_an_invoice_is_no_head_of_its_table() {
    let sketch = "
 Ann Lee           Number    A-1042
 Mill Lane         Issued    Monday
 Leeds             Due       Friday

!Item      Qty     Price     Total
 Chair       4     45.00     180.00
 Desk        1     20.00      20.00";
    assert!(read(sketch).contains(&"Item|Qty|Price|Total".to_owned()));
}

#[test]
fn the_title_of_a_grid_does_not_hide_the_table_beside_it() {
    let sketch = "
 Cash      1,200       Ports of call
 Stock       340      | Cork  | 3   |
 Debts     2,044      | Hull  | 8   |
 Loans       900      | Leith | 9   |
 Tax          75";
    let (words, mut graphics) = page(sketch);
    graphics.rules.extend([112.0, 124.0, 136.0, 148.0].map(|y| rule(155.0, y, 225.0, y)));
    assert_eq!(heights(&words, &graphics), [5, 3]);
}

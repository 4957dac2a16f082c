//! Tables with few rows or few signs, as invoices and statements have.

use super::*;

#[test]
fn one_row_under_marked_heads_is_a_table() {
    let sketch = "
 ==================================
!Account     Holder     Balance
 ==================================
 Savings     Ann Lee    S$1,200.50";
    assert_eq!(read(sketch), ["Account|Holder|Balance", "Savings|Ann Lee|S$1,200.50"]);
}

#[test]
fn three_sums_are_a_table() {
    let sketch = "
 Subtotal     120.00
 Tax           24.00
 Total        144.00";
    assert_eq!(read(sketch), ["Subtotal|120.00", "Tax|24.00", "Total|144.00"]);
}

#[test]
fn groups_of_accounts_far_apart_are_one_table() {
    let sketch = "
 Cash          1,200
 Stock           340


 Debts
 Loans           900
 Tax              75";
    assert_eq!(read(sketch), ["Cash|1,200", "Stock|340", "Debts|", "Loans|900", "Tax|75"]);
}

#[test]
fn marked_heads_make_a_table_of_fixed_pitch_text() {
    let (mut words, graphics) = page(
        "
 The cars are these:

$Make     Colour    Tag
 ========================
$Tern     Brown     AB12
$Swift    Grey      CD34",
    );
    words[4..7].iter_mut().for_each(|word| word.bold = true);
    assert_eq!(rows(&words, &graphics)[0], "Make|Colour|Tag");
}

#[test]
fn a_label_with_a_colon_heads_the_rows_after_it() {
    let sketch = "
 Sales            120    130

 Costs:
   Rent            40     45

 Tax               10     12

 Profit            70     73";
    assert_eq!(read(sketch)[1..3], ["Costs:||", "Rent|40|45"]);
}

#[test]
fn a_ruled_table_with_its_own_labels_takes_none_from_beside_it() {
    let sketch = "
           ====================
 Owner     Rent      900     12
           ====================
 Agent     Light      45      3
           ====================
 Bank      Repairs   130      7
           ====================";
    assert_eq!(read(sketch), ["Rent|900|12", "Light|45|3", "Repairs|130|7"]);
}

#[test]
fn the_head_of_a_statement_ends_at_its_first_sum() {
    let sketch = "
 Date      Details        Out       In    Balance
 1 Mar     Carried over                  1,204.10
 3 Mar     Grocer       23.10
 7 Mar     Salary                 90.00  2,081.00
 9 Mar     Rent        850.00            1,231.00";
    assert_eq!(read(sketch)[..2], ["Date|Details|Out|In|Balance", "1 Mar|Carried over|||1,204.10"]);
}

#[test]
fn labels_with_colons_and_short_values_are_a_table() {
    let sketch = "
 Insured:     Ann Lee
 Town:        Leeds
 Cover:       Fire and theft
 Agent:       Bob Ray";
    assert_eq!(read(sketch).len(), 4);
}

#[test]
fn a_close_line_under_the_last_row_is_part_of_it() {
    let sketch = "
!Item       Qty    Price    Amount

 Plan         1    20.00     20.00
 January";
    assert_eq!(read(sketch)[1], "Plan January|1|20.00|20.00");
}

#[test]
fn rows_with_figures_in_different_columns_stay_apart() {
    let sketch = "
!Task       Mon   Tue   Wed
 Audit        8
 Payroll            8
 Training                 8
 Leave        1     1     1";
    assert_eq!(read(sketch)[1..4], ["Audit|8||", "Payroll||8|", "Training|||8"]);
}

#[test]
fn figures_on_the_last_line_of_a_label_take_all_of_it() {
    let sketch = "
!Product       Pack    Price

 Envelopes       50     2.10

 Copy paper
 Grade A        500     4.20

 Toner
 High yield       1    61.00

 Stapler          1     7.45";
    assert_eq!(read(sketch)[2], "Copy paper Grade A|500|4.20");
}

#[test]
fn dashes_to_the_right_of_a_head_make_no_column() {
    let sums = "\n | Rent  | 900.00     312.50 |".repeat(3);
    let dashes = "\n | Light |  45.00          - |".repeat(6);
    let sketch = format!("\n!| Item  | Cost      Tax     | Page{sums}{dashes}");
    assert_eq!(read(&sketch)[1], "Rent|900.00|312.50|");
}

#[test]
fn one_row_with_sums_under_plain_heads_is_a_table() {
    let sketch = "
 Item       Price     Total     Tax
 Cable      $2.70     $2.70     Due";
    assert_eq!(read(sketch), ["Item|Price|Total|Tax", "Cable|$2.70|$2.70|Due"]);
}

#[test]
fn bold_labels_with_short_values_are_a_table() {
    let (mut words, graphics) = page(
        "
 Insured     Lee
 Town        Leeds
 Cover       Fire
 Agent       Ray",
    );
    assert_eq!(rows(&words, &graphics), [""; 0]);
    words.iter_mut().step_by(2).for_each(|word| word.bold = true);
    assert_eq!(rows(&words, &graphics).len(), 4);
}

#[test]
fn colons_under_each_other_stay_with_their_labels() {
    let sketch = "
 Insured   :   Ann Lee
 Town      :   Leeds
 Cover     :   Fire and theft
 Agent     :   Bob Ray";
    assert_eq!(read(sketch)[..2], ["Insured :|Ann Lee", "Town :|Leeds"]);
}

#[test]
fn a_unit_of_thousands_is_part_of_the_head() {
    let sketch = "
           2024     2023
 Item      £000     £000
 Sales      120      130
 Costs       80       85";
    assert_eq!(read(sketch)[0], "Item|2024 £000|2023 £000");
}

#[test]
fn fields_above_a_rule_are_no_head() {
    let sketch = "
 Holder:        Ann Lee
 Branch:          Leeds
 ========================
 Opening          1,200
 Paid in            340
 Paid out            40
 Closing          1,500";
    let (words, graphics) = page(sketch);
    assert_eq!(find(&words, &graphics, PAGE)[0].header_rows, 0);
}

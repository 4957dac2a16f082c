//! Several tables in one run of lines.

use super::*;

#[test]
fn tables_side_by_side_are_told_by_a_head_that_comes_again() {
    let sketch = "
!Assets      2024      Debts      2024
 Cash         920      Loans       900
 Stock        340      Tax          75
 Land         800      Wages        60";
    assert_eq!(read(sketch)[3..6], ["Land|800", "Debts|2024", "Loans|900"]);
}

#[test]
fn tables_side_by_side_are_told_by_a_title_over_each() {
    let sketch = "
!Earnings              Deductions
 Salary   2,100.00     Tax       410.00
 Bonus      300.00     Pension   105.00
 Travel      45.50     Union      12.00";
    assert_eq!(read(sketch)[2..4], ["Travel|45.50", "Tax|410.00"]);
}

#[test]
fn sums_side_by_side_are_told_by_where_they_end() {
    let sketch = "
 Salary   2,100.00     Tax       410.00
 Bonus      300.00     Pension   105.00
 Travel      45.50     Union      12.00
 Meals       20.00
 Phone       15.00";
    assert_eq!(read(sketch)[4..6], ["Phone|15.00", "Tax|410.00"]);
}

#[test]
fn words_between_columns_of_figures_part_no_table() {
    let sketch = "
!Item       Qty      Unit       Price
 Rope        12      Metre      14.00
 Tar          3      Litre      22.50
 Nails      200      Box         8.10
                     Tax         9.00
                     Total      53.60";
    assert_eq!(read(sketch)[1], "Rope|12|Metre|14.00");
}

#[test]
fn each_line_of_labels_over_its_values_is_a_table() {
    let sketch = "
!Ship     Flag     Master       Port of registry
 Tern     Malta    Ann Lee      Valletta
!Cargo on board        Berth      Pilot     Agent
 Coal and coke         North      Ray       Acme
!Owner  Class  Insurer                   Broker
 Bell   Open   Mutual                    Finch";
    let rows = read(sketch);
    assert_eq!(rows[2..4], ["Cargo on board|Berth|Pilot|Agent", "Coal and coke|North|Ray|Acme"]);
}

#[test]
fn a_side_may_hold_tables_above_each_other() {
    let sketch = "
!Item      Sum      Kind      Sum
 Rent      900      Tax       410
 Light      45      Dues       12
 Fuel      120      Fines      30
 Wages     700      Others
 Tools      80      Kind      Sum
 Rope       15      Gifts      90
 Tar        60      Tips       20
 Nails      10      Fees       50";
    let (mut words, graphics) = page(sketch);
    let heads = ["Others", "Kind", "Sum"];
    words.iter_mut().for_each(|word| word.bold |= heads.contains(&word.text));
    assert_eq!(find(&words, &graphics, PAGE).len(), 3);
}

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

//! Which running heads a reply gives: each once, and again where it returns after another.

use std::collections::{HashMap, HashSet};

use crate::page::PageNumber;

/// The heads that a reader of the reply takes to hold.
#[derive(Default)]
pub(super) struct Heads {
    /// On left and right pages, which in a book have heads of their own; each with its edge.
    standing: [HashMap<String, bool>; 2],
    /// The sides that each has been on.
    sides: HashMap<String, [bool; 2]>,
}

impl Heads {
    /// Takes a page's heads each with whether it is at the top, and tells which are to be given.
    pub fn turn(&mut self, number: PageNumber, heads: &[(String, bool)]) -> Vec<bool> {
        let side = number.index() % 2;
        let stands = |head| self.standing.iter().any(|standing| standing.contains_key(head));
        let mut given = HashSet::new();
        let new: Vec<_> =
            heads.iter().map(|(head, _)| !stands(head) && given.insert(head)).collect();
        for (head, _) in heads {
            self.sides.entry(head.clone()).or_default()[side] = true;
        }
        let on_both = |head: &String| self.sides.get(head) == Some(&[true; 2]);
        for (head, top) in heads.iter().filter(|(head, _)| given.contains(head)) {
            for (own, standing) in self.standing.iter_mut().enumerate() {
                let faces = |other: &String| own != side && !on_both(head) && !on_both(other);
                standing.retain(|other, at_top| at_top != top || faces(other));
            }
        }
        self.standing[side].extend(heads.iter().cloned());
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a head, and each word a page; `f` is a footer.
    fn given(pages: &str) -> String {
        let mut heads = Heads::default();
        let page = |(index, page): (usize, &str)| {
            let own: Vec<_> = page.chars().map(|head| (head.to_string(), head != 'f')).collect();
            let new = heads.turn(PageNumber::from_index(index), &own);
            page.chars().zip(new).map(|(head, new)| if new { head } else { '.' }).collect()
        };
        pages.split(' ').enumerate().map(page).collect::<Vec<String>>().join(" ")
    }

    #[test]
    fn the_heads_of_a_book_are_given_once() {
        assert_eq!(given("af bf af f af c af cf"), "af b. .. . .. c .. ..");
    }

    #[test]
    fn a_head_that_returns_after_another_is_given_again() {
        assert_eq!(given("t t m m t t"), "t . m . t .");
        assert_eq!(given("s s o s o s"), "s . o s o s");
    }
}

//! How near two words are.

/// Whether one letter added, dropped or changed, or two swapped, turns `a` into `b`.
pub fn differ_by_a_typo(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    match (&a[same..], &b[same..]) {
        ([], []) => false,
        ([x, y, a @ ..], [p, q, b @ ..]) if x == q && y == p && a == b => true,
        (a, b) => a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_typo_is_a_letter_added_dropped_changed_or_swapped() {
        for typo in ["PRNT", "PRINNT", "PRUNT", "PIRNT", "RINT", "PRIN", "PRITN"] {
            assert!(
                differ_by_a_typo(typo, "PRINT") && differ_by_a_typo("PRINT", typo),
                "{typo}"
            );
        }
        for other in ["PRINT", "PRT", "PINRT", "", "PRINTED"] {
            assert!(!differ_by_a_typo(other, "PRINT"), "{other}");
        }
    }
}

// Uses what makes Rust's IR differ from C's: unwinding, wide integers, closures and trait objects.
use std::collections::BTreeMap;

pub fn tally(text: &str, weigh: &dyn Fn(&str) -> Option<u128>) -> String {
    let mut totals: BTreeMap<String, u128> = BTreeMap::new();
    for word in text.split_whitespace() {
        let total = totals.entry(word.to_lowercase()).or_default();
        *total = total.checked_add(weigh(word).unwrap_or(1)).expect("too héavy");
    }
    format!("{:?} {}", totals, totals.len() as f32 / 3.0)
}

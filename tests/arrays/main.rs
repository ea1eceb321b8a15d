//! Seeded random tests of the array techniques, and formulas as input. `UNSPOOL_SEEDS=A..B` runs other seeds.

mod formulas;
mod printed;
mod probe;
mod scripts;
mod strategies;
mod witness;

use std::ops::Range;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("UNSPOOL_SEEDS") else { return usual };
    let (start, end) = text.split_once("..").expect("UNSPOOL_SEEDS is a range");
    start.parse().unwrap()..end.parse().unwrap()
}

fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

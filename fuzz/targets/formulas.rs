//! An SMT-LIB script, read and solved.
#![no_main]

use unspool_core::{Options, check_formula};
use unspool_fuzz::Impatient;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = check_formula(&String::from_utf8_lossy(bytes), &Options::default(), &Impatient::default());
});

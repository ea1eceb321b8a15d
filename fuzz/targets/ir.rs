//! LLVM text. What parses is checked too, since the later stages rely on what the parser accepts.
#![no_main]

use unspool_core::{Error, Options, Unwind, check};
use unspool_fuzz::Impatient;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, mut options) = (String::from_utf8_lossy(bytes), Options::default());
    options.unwind = Unwind::Times(2);
    if let Err(Error::NoEntry { candidates, .. }) = check(&text, &options, &Impatient::default()) {
        options.entry = candidates.into_iter().next();
        let _ = check(&text, &options, &Impatient::default());
    }
});

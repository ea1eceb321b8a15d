//! A file of rules, read, proved at small widths and printed back.
#![no_main]

use unspool_core::rules::Catalogue;
use unspool_fuzz::Impatient;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(catalogue) = Catalogue::read(&String::from_utf8_lossy(bytes)) {
        catalogue.proofs(Some(&[1, 3]), 10, &Impatient::default()).take(3).for_each(drop);
        let printed = catalogue.declarations();
        assert_eq!(Catalogue::read(&printed).map(|again| again.declarations()), Ok(printed));
    }
});

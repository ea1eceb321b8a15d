//! The fragment of a link, and the JSON inside one, which chance would never get past the checksum.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use unspool_core::link::{FORMAT, Link};
use unspool_core::{CompileOptions, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0));
    let wrapped = (1..=FORMAT).map(|format| format!("v{format}/{body}"));
    for link in wrapped.chain([String::from_utf8_lossy(bytes).into()]).flat_map(|fragment| Link::unpack(&fragment)) {
        let _ = (link.options.read::<Options>(), link.compile.read::<CompileOptions>());
        let _ = link.exercise.as_ref().map(|exercise| exercise.trials(&exercise.answer_in(&link)));
        assert_eq!(link.pack().and_then(|again| Link::unpack(&again)).map(|again| again.source), Ok(link.source));
    }
});

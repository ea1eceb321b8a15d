//! Packs a wasm module for `web/glue/wasm.ts`.
//!
//! Generic code repeats its opcodes but not their operands, so xz does 8% better if those are kept apart. The bytes are
//! not parsed: one that only looks like an opcode costs a little room, and comes back all the same.

use anyhow::Result;
use lzma_rust2::{CheckType, LzmaOptions, XzOptions, XzWriter};
use std::io::Write;

/// The opcodes, four kinds of operand, and what follows the code.
const STREAMS: usize = 6;
const CODE_SECTION: u8 = 10;

/// Which stream takes the number after this byte of the first, if another does.
fn stream_after(byte: u8, previous: u8) -> Option<usize> {
    match (previous, byte) {
        // `local.get`; `local.set` and `local.tee`; `br` and `br_if`.
        (_, 0x20) => Some(1),
        (_, 0x21 | 0x22) => Some(2),
        (_, 0x0c | 0x0d) => Some(3),
        // Offsets: after a load or store and its alignment, and as an `i32.const` to add to a local.
        (0x28..=0x3e, 0..=3) | (0x20, 0x41) => Some(4),
        _ => None,
    }
}

/// Takes the bytes of a number in LEB128.
fn number<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = bytes.iter().position(|&byte| byte < 0x80).expect("the data follows the code") + 1;
    bytes.split_off(..length).expect("it was just found")
}

fn bytes_after_code(module: &[u8]) -> usize {
    let mut rest = &module[8..];
    while let Some(&section) = rest.split_off_first() {
        let size = number(&mut rest).iter().rev().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
        rest = &rest[size..];
        if section == CODE_SECTION {
            break;
        }
    }
    rest.len()
}

/// Where each stream starts, in four bytes with the lowest first, and then the streams.
fn unweave(module: &[u8]) -> Vec<u8> {
    let (mut streams, mut rest, mut previous) = (vec![Vec::new(); STREAMS], module, 0);
    let tail = bytes_after_code(module);
    while rest.len() > tail {
        let byte = *rest.split_off_first().expect("more than the tail is left");
        streams[0].push(byte);
        if let Some(stream) = stream_after(byte, previous) {
            streams[stream].extend(number(&mut rest));
        }
        previous = byte;
    }
    streams[STREAMS - 1] = rest.into();
    let starts = streams.iter().scan(4 * STREAMS, |end, stream| Some(std::mem::replace(end, *end + stream.len())));
    starts.flat_map(|start| (start as u32).to_le_bytes()).chain(streams.concat()).collect()
}

/// xz is a quarter smaller than gzip, and asks nothing of the server.
pub fn pack(module: &[u8], preset: u32) -> Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(preset);
    options.set_check_sum_type(CheckType::Crc32);
    // Wasm has no alignment, so a byte's position says nothing about it.
    options.lzma_options.pb = 0;
    options.lzma_options.lc = 3;
    options.lzma_options.nice_len = LzmaOptions::NICE_LEN_MAX;
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(&unweave(module))?;
    Ok(writer.finish()?)
}

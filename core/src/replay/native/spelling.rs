//! Types, values, bytes and names as C spells them.

use crate::ir::{FloatKind, Type, TypeId, Types};
use crate::replay::number::Number;
use crate::replay::source_types::Notation;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Some of an object's bytes, by their offsets.
pub(super) type Bytes = BTreeMap<u64, u8>;

const BYTES_IN_A_LINE: usize = 24;

/// The program may have a `memcpy` of its own.
pub(super) const PUT: &str = "static void unspool_put(void *to, __SIZE_TYPE__ offset, const char *bytes, int count) {
    while (count--) ((char *)to)[offset++] = *bytes++;
}
";

pub(super) fn c_type(types: &Types, ty: TypeId, unsigned: bool) -> Option<&'static str> {
    let choice = |signed_name, unsigned_name| if unsigned { unsigned_name } else { signed_name };
    Some(match types[ty] {
        Type::Int(1) => "_Bool",
        Type::Int(..=8) => choice("signed char", "unsigned char"),
        Type::Int(..=16) => choice("short", "unsigned short"),
        Type::Int(..=32) => choice("int", "unsigned"),
        Type::Int(..=64) => choice("long long", "unsigned long long"),
        Type::Int(..=128) => "unsigned __int128",
        Type::Float(FloatKind::Float) => "float",
        Type::Float(FloatKind::Double) => "double",
        Type::Pointer => "void *",
        _ => return None,
    })
}

/// A small struct travels in registers, as the struct of its leaves does.
pub(super) fn struct_of(name: &str, leaves: &[&str]) -> String {
    format!("struct {name} {{ {} }};\n", leaves.iter().zip(0..).map(|(ty, index)| format!("{ty} m{index};")).join(" "))
}

/// One that travels in memory: its misaligned member keeps even a small one out of the registers.
pub(super) fn struct_in_memory(name: &str, types: &Types, ty: TypeId) -> String {
    let (size, alignment) = (types.allocation_size(ty), types.alignment(ty));
    let members = if size < 3 { format!("char a[{size}];") } else { format!("char a; short b; char c[{}];", size - 3) };
    format!("struct __attribute__((packed, aligned({alignment}))) {name} {{ {members} }};\n")
}

/// Of a type that `c_type` knows.
pub(super) fn literal(types: &Types, ty: TypeId, bits: &Number, unsigned: bool) -> String {
    let width = types.scalar_width(ty).unwrap_or_default();
    match Notation::of(types, ty) {
        Notation::Pointer => format!("(void *){:#x}", bits.low()),
        Notation::Float(format) => {
            let (sign, suffix) = (if bits.bit(width - 1) { "-" } else { "" }, if width == 32 { "f" } else { "" });
            let quiet_bit = if width == 32 { 22 } else { 51 };
            match format.decode(bits) {
                value if value.is_nan() => {
                    let function = if bits.bit(quiet_bit) { "nan" } else { "nans" };
                    format!("{sign}__builtin_{function}{suffix}(\"{:#x}\")", bits.wrap(quiet_bit).low())
                }
                value if value.is_infinite() => format!("{sign}__builtin_inf{suffix}()"),
                _ => format.spell(bits) + suffix,
            }
        }
        _ if width > 64 => format!("(unsigned __int128){}u << 64 | {}u", (bits >> 64).low(), bits.low()),
        _ if unsigned || width == 1 => format!("{bits}{}", if width >= 32 { "u" } else { "" }),
        _ if width == 64 && *bits == &Number::ONE << 63 => format!("-{} - 1", i64::MAX),
        _ => bits.read(width, true).to_string(),
    }
}

pub(super) fn string(bytes: impl IntoIterator<Item = u8>) -> String {
    let escape = |byte: u8| match byte {
        b'\n' => "\\n".into(),
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.into_iter().map(escape).collect::<String>())
}

/// For an array of characters.
pub(super) fn initialiser(bytes: &Bytes) -> String {
    let set = bytes.iter().filter(|(_, byte)| **byte != 0).map(|(offset, byte)| format!("[{offset}] = {byte}"));
    format!("{{{}}}", Some(set.format(", ").to_string()).filter(|set| !set.is_empty()).unwrap_or("0".into()))
}

/// Statements that write the bytes to what a pointer leads to.
pub(super) fn stores(pointer: &str, bytes: &Bytes) -> Vec<String> {
    let bytes: Vec<(u64, u8)> = bytes.iter().map(|(&offset, &byte)| (offset, byte)).collect();
    let runs = bytes.chunk_by(|one, next| one.0 + 1 == next.0).flat_map(|run| run.chunks(BYTES_IN_A_LINE));
    let store = |run: &[(u64, u8)]| {
        format!("unspool_put({pointer}, {}, {}, {});", run[0].0, string(run.iter().map(|it| it.1)), run.len())
    };
    runs.map(store).collect()
}

/// Statements for one call of a function, which counts them in `call`.
pub(super) fn on_call(number: usize, statements: &[String]) -> String {
    match statements {
        [] => String::new(),
        [only] => format!("    if (call == {number}) {only}\n"),
        _ => format!("    if (call == {number}) {{\n        {}\n    }}\n", statements.join("\n        ")),
    }
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// What follows a declarator to give it a symbol that C cannot spell.
pub(super) fn label(symbol: &str) -> String {
    format!(" __asm__({})", string(symbol.bytes()))
}

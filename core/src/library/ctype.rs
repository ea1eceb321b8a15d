//! ctype.h in the "C" locale: its functions, and the tables that glibc's macros read, from one list of classes.

use super::target::Target;

/// In the order of glibc's bits; each pair of bytes is an inclusive range.
const CLASSES: [(&str, &[u8]); 13] = [
    ("isupper", b"AZ"),
    ("islower", b"az"),
    ("isalpha", b"AZaz"),
    ("isdigit", b"09"),
    ("isxdigit", b"09AFaf"),
    ("isspace", b"\t\r  "),
    ("isprint", b" ~"),
    ("isgraph", b"!~"),
    ("isblank", b"\t\t  "),
    ("iscntrl", b"\0\x1f\x7f\x7f"),
    ("ispunct", b"!/:@[`{~"),
    ("isalnum", b"09AZaz"),
    ("isascii", b"\0\x7f"),
];
const CLASSES_IN_TABLE: usize = 12;

pub(super) fn definition(name: &str, target: &Target) -> Option<String> {
    if let Some(class) = CLASSES.iter().position(|(class, _)| *class == name) {
        return Some(predicate(class, target));
    }
    let (table, part) = name.strip_prefix("__ctype_")?.split_once("_loc")?;
    let (element, entry): (&str, &dyn Fn(u8) -> u16) = match table {
        "b" => ("i16", &|byte| class_bits(byte, target.big_endian)),
        "tolower" => ("i32", &|byte| byte.to_ascii_lowercase().into()),
        "toupper" => ("i32", &|byte| byte.to_ascii_uppercase().into()),
        _ => return None,
    };
    Some(match part {
        "" => format!("define ptr @{name}() {{\n  ret ptr @{name}.middle\n}}"),
        // A signed `char` may be the index, so the table starts at -128.
        ".middle" => {
            format!("@{name} = constant ptr getelementptr ({element}, ptr @__ctype_{table}_loc.table, i32 128)")
        }
        _ => {
            let entries = (-128..256).map(|index: i32| match index {
                -1 if table != "b" => format!("{element} -1"),
                _ => format!("{element} {}", entry(index as u8)),
            });
            format!("@{name} = constant [384 x {element}] [{}]", entries.collect::<Vec<_>>().join(", "))
        }
    })
}

/// As in glibc, which gives the class's bit of an entry in its table.
fn predicate(class: usize, target: &Target) -> String {
    let (name, ranges) = CLASSES[class];
    let mut text = format!("define $int @{name}($int %character) {{\n");
    let mut truth = 1;
    if class < CLASSES_IN_TABLE {
        text += "  call void @character.check($int %character)\n";
        truth = in_table_order(1 << class, target.big_endian);
    }
    let mut found = String::from("false");
    for range in ranges.chunks(2) {
        let (first, span) = (range[0], range[1] - range[0]);
        text += &format!(
            "  %past{first} = sub $int %character, {first}
  %within{first} = icmp ule $int %past{first}, {span}
  %found{first} = or i1 {found}, %within{first}\n"
        );
        found = format!("%found{first}");
    }
    text + &format!("  %result = select i1 {found}, $int {truth}, $int 0\n  ret $int %result\n}}")
}

fn class_bits(byte: u8, big_endian: bool) -> u16 {
    let holds = |ranges: &[u8]| ranges.chunks(2).any(|range| (range[0]..=range[1]).contains(&byte));
    let classes = CLASSES[..CLASSES_IN_TABLE].iter().enumerate();
    in_table_order(classes.map(|(bit, (_, ranges))| u16::from(holds(ranges)) << bit).sum(), big_endian)
}

fn in_table_order(bits: u16, big_endian: bool) -> u16 {
    if big_endian { bits } else { bits.swap_bytes() }
}

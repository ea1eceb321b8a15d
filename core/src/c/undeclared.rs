//! Declares the inputs that a program calls with no declaration, with the types that their names say.

use super::{Diagnostic, Severity};
use crate::library::type_in_name;

/// Those that clang took to return `int`, although their names say otherwise.
pub(super) fn inputs(diagnostics: &[Diagnostic]) -> Vec<String> {
    let names = diagnostics.iter().filter_map(Diagnostic::undeclared_harness);
    names.filter(|name| type_of(name).is_some_and(|ty| ty != "int")).map(String::from).collect()
}

/// Drops those that the program declares with another type somewhere else, and says whether there were any.
pub(super) fn drop_clashing(inputs: &mut Vec<String>, diagnostics: &[Diagnostic]) -> bool {
    let count = inputs.len();
    for error in diagnostics.iter().filter(|it| it.severity == Severity::Error) {
        inputs.retain(|name| error.message.split('\'').nth(1) != Some(name));
    }
    inputs.len() < count
}

pub(super) fn declarations(inputs: &[String]) -> String {
    let lines = inputs.iter().filter_map(|name| Some(format!("{} {name}();\n", type_of(name)?)));
    lines.fold("#pragma clang system_header\n".into(), |text: String, line| text + &line)
}

pub(super) fn type_of(input: &str) -> Option<String> {
    let (name, _) = type_in_name(input)?;
    let name = name.to_lowercase();
    let name = name.trim_start_matches('_').trim_end_matches("_t");
    Some(match name {
        "bool" | "boolean" => "_Bool".into(),
        "size" | "ptrdiff" | "intptr" | "uintptr" | "intmax" | "uintmax" | "wchar" => {
            format!("__{}_TYPE__", name.to_uppercase())
        }
        "ssize" => "__PTRDIFF_TYPE__".into(),
        "off" | "time" => "long".into(),
        "loff" => "long long".into(),
        "sector" => "unsigned long long".into(),
        "pthread" => "unsigned long".into(),
        "pchar" | "charp" | "string" | "str" => "char *".into(),
        "pointer" | "ptr" | "voidp" => "void *".into(),
        _ => match ["ptr", "pointer"].iter().find_map(|end| name.strip_suffix(end)) {
            Some(target) => arithmetic(target).unwrap_or("void".into()) + " *",
            None => arithmetic(name)?,
        },
    })
}

/// Reads `unsigned_long`, `ulonglong`, `schar`, `uint16`, `u8` and their like.
fn arithmetic(name: &str) -> Option<String> {
    let name = name.replace('_', "");
    let signs = [("", ""), ("unsigned", "unsigned "), ("signed", "signed "), ("u", "unsigned "), ("s", "signed ")];
    signs.into_iter().find_map(|(prefix, sign)| {
        let rest = name.strip_prefix(prefix)?;
        let base = match rest.strip_suffix("int").unwrap_or(rest) {
            "" => "int",
            "longlong" | "llong" => "long long",
            "longdouble" | "ldouble" if sign.is_empty() => "long double",
            base @ ("float" | "double") if sign.is_empty() => base,
            base @ ("char" | "short" | "long") => base,
            sized => match sized.trim_start_matches("int").trim_start_matches('i') {
                "128" => "__int128",
                bits @ ("8" | "16" | "32" | "64") if sized != bits || !sign.is_empty() => {
                    return Some(format!("__{}INT{bits}_TYPE__", if sign == "unsigned " { "U" } else { "" }));
                }
                _ => return None,
            },
        };
        Some(format!("{sign}{base}"))
    })
}

//! What each name of the C library means.

use super::catalogue::Catalogue;
use super::meaning::{Family, Meaning, Medium};
use super::target::Target;
use super::thread_names;
use super::{Builtin, intrinsics};

pub(super) fn meaning(name: &str, target: &Target, catalogue: &Catalogue) -> Option<Meaning> {
    let name = usual_name(name);
    let family = if name.contains("scanf") { Family::Scan } else { Family::Print };
    let formatted = |medium| Meaning::Formatted { family, medium, has_flag: name.ends_with("_chk") };
    Some(match name {
        "__assert_fail" | "_assert" => Meaning::Failure { message: Some(0) },
        "__assert_rtn" | "__assert_func" | "__assert2" | "__assert13" => Meaning::Failure { message: Some(3) },
        "_wassert" | "__assert" | "__assert_perror_fail" | "__assert_c99" => Meaning::Failure { message: None },
        "abort" => Meaning::Builtin(Builtin::Abort),
        "_Exit" | "_exit" => Meaning::Builtin(Builtin::Finish),
        "srand" | "srandom" | "sleep" | "usleep" => Meaning::Builtin(Builtin::Nothing),
        "rand" if target.windows || target.int == 16 => Meaning::InputIn(0..1 << 15),
        "rand" | "random" => Meaning::InputIn(0..1 << 31),
        "alloca" => Meaning::Alloca,
        "printf" | "__printf_chk" | "scanf" => formatted(Medium::Standard),
        "fprintf" | "__fprintf_chk" | "fscanf" => formatted(Medium::Stream),
        "sprintf" | "sscanf" => formatted(Medium::Text),
        "snprintf" => formatted(Medium::SizedText),
        "_Znwm" | "_Znwj" | "_Znam" | "_Znaj" => Meaning::Model("operator.new".into()),
        "_ZdlPv" | "_ZdlPvm" | "_ZdlPvj" | "_ZdaPv" | "_ZdaPvm" | "_ZdaPvj" => Meaning::Model("free".into()),
        _ if let Some(hint) = thread_names::hint(name) => hint,
        _ if let Some(model) = thread_names::served_by(name).filter(|it| catalogue.offers(it)) => {
            Meaning::Model(model.into())
        }
        _ if catalogue.offers(name) => Meaning::Model(name.into()),
        _ => match name.strip_prefix("__ubsan_handle_") {
            Some(handler) => Meaning::SanitizerHandler(handler.into()),
            None => {
                let operation = intrinsics::exact_operation;
                Meaning::Builtin(Builtin::Float(operation(name).or_else(|| operation(name.strip_suffix(['f', 'l'])?))?))
            }
        },
    })
}

/// Undoes the renaming that headers do.
fn usual_name(name: &str) -> &str {
    let name = ["__isoc99_", "__isoc23_", "_IO_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    // `_FORTIFY_SOURCE` adds the size of the destination as a last argument, and the models check that anyway.
    let fortified = ["memcpy", "memmove", "mempcpy", "memset", "strcpy", "stpcpy", "strncpy", "strcat", "strncat"];
    let plain = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
    let name = plain.filter(|plain| fortified.contains(plain)).unwrap_or(name);
    match name.strip_suffix("_unlocked").unwrap_or(name) {
        "__error" | "__errno" | "_errno" => "__errno_location",
        "__strdup" | "_strdup" => "strdup",
        "__strndup" => "strndup",
        "index" => "strchr",
        "rindex" => "strrchr",
        "strcoll" => "strcmp",
        "bcmp" => "memcmp",
        "putc" => "fputc",
        "memalign" => "aligned_alloc",
        "strtoimax" => "strtoll",
        "strtoumax" => "strtoull",
        "fopen64" => "fopen",
        "imaxabs" => "llabs",
        "isnan" => "__isnan",
        "isnanf" => "__isnanf",
        "isinf" => "__isinf",
        "isinff" => "__isinff",
        "finite" => "__finite",
        "finitef" => "__finitef",
        name => name,
    }
}

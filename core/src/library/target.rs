//! What the C library's types are on the module's target.

use crate::ir::Module;

/// The vendor in the triple of IR that `crate::c` had made. Its sanitizer calls follow a known convention.
pub(crate) const VENDOR: &str = "unspool";
/// The same, when unsigned arithmetic is instrumented too.
pub(crate) const VENDOR_WITH_UNSIGNED_CHECKS: &str = "unspool_unsigned";
/// Follows either, when conversions are.
pub(crate) const WITH_CONVERSION_CHECKS: &str = "_conversion";

/// Widths are in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub size: u32,
    pub int: u32,
    pub long: u32,
    pub time: u32,
    pub big_endian: bool,
    pub windows: bool,
    /// Or a system that is not named.
    pub is_linux: bool,
    /// Whether `fmuladd` may round once.
    pub fuses: bool,
    pub argument_list: Option<ArgumentList>,
}

/// The shape of `va_list`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ArgumentList {
    SystemV,
    Pointer,
}

impl Target {
    pub fn of(module: &Module) -> Self {
        let size = module.types.pointer_width();
        let windows = ["windows", "mingw", "cygwin", "uefi"].iter().any(|system| module.triple.contains(system));
        let architecture = module.triple.split('-').next().unwrap_or_default();
        let long = if windows { 32 } else { size.max(32) };
        Self {
            size,
            int: if size < 32 { 16 } else { 32 },
            long,
            time: if windows || architecture == "wasm32" { 64 } else { long },
            big_endian: module.types.big_endian(),
            windows,
            is_linux: size >= 32
                && !windows
                && !["apple", "darwin", "bsd", "solaris", "aix"].iter().any(|system| module.triple.contains(system)),
            fuses: module.has_fma
                || !["x86", "amd", "i386", "i486", "i586", "i686", "wasm"]
                    .iter()
                    .any(|it| architecture.starts_with(it)),
            argument_list: match (architecture, size) {
                ("x86_64" | "amd64", 64) if !windows => Some(ArgumentList::SystemV),
                ("i386" | "i486" | "i586" | "i686" | "wasm32", 32) => Some(ArgumentList::Pointer),
                _ => None,
            },
        }
    }

    /// Fills in `$size`, `$int`, `$long` and `$time`.
    pub fn instantiate(&self, template: &str) -> String {
        [("$size", self.size), ("$int", self.int), ("$long", self.long), ("$time", self.time)]
            .iter()
            .fold(template.into(), |text: String, (name, width)| text.replace(name, &format!("i{width}")))
    }
}

pub(super) fn vendor(module: &Module) -> &str {
    module.triple.split('-').nth(1).unwrap_or_default()
}

/// Whether `crate::c` had it made.
pub(crate) fn is_from_c(module: &Module) -> bool {
    vendor(module).starts_with(VENDOR)
}

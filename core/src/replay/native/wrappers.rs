//! Wrappers around the real library, which make calls fail, fill new blocks, and refuse a null string.

use super::Writer;
use super::seen::ModelCall;
use super::spelling::{self, on_call};
use crate::inputs::InputKey;
use itertools::Itertools;

/// The functions that may fail, with a letter for the result and one for each parameter: `i` is an int, `z` a size, `p` a
/// pointer, `s` a stream, and `f` a format with its arguments.
const FALLIBLE: [(&str, &str); 15] = [
    ("malloc", "pz"),
    ("calloc", "pzz"),
    ("realloc", "ppz"),
    ("aligned_alloc", "pzz"),
    ("strdup", "pp"),
    ("strndup", "ppz"),
    ("posix_memalign", "ipzz"),
    ("puts", "ip"),
    ("putchar", "ii"),
    ("fputs", "ips"),
    ("fputc", "iis"),
    ("fflush", "is"),
    ("fwrite", "zpzzs"),
    ("printf", "if"),
    ("fprintf", "isf"),
];
const ALLOCATORS: usize = 7;
const ENOMEM: u64 = 12;
const ENOSPC: u64 = 28;

const FAILING: &str = r#"extern void *stdout;
int *__errno_location(void), fgetc(void *);

// Reading a stream that is only for writing sets its error flag.
static void unspool_fail(void *stream, int error) {
    if (stream) fgetc(stream);
    *__errno_location() = error;
}
"#;

const STRINGS: &str = r#"__SIZE_TYPE__ parse_printf_format(const char *, __SIZE_TYPE__, int *);

// glibc would print "(null)", and gcc makes a function return null in place of the address of its local.
static void unspool_check_strings(const char *format, __builtin_va_list rest) {
    int types[64];
    __SIZE_TYPE__ count = parse_printf_format(format, 64, types);
    for (unsigned i = 0; i < count && i < 64; i++) {
        int base = types[i] & 0xff, is_long_long = types[i] & 0x100;
        if (base == 6 || base == 7) is_long_long ? __builtin_va_arg(rest, long double) : __builtin_va_arg(rest, double);
        else if (is_long_long) __builtin_va_arg(rest, long long);
        else if (!__builtin_va_arg(rest, void *) && base == 3) unspool_stop("A string to print is null", 1);
    }
}
"#;

impl Writer<'_, '_> {
    pub(super) fn wrappers(&mut self) -> Vec<String> {
        let wrappers: Vec<String> = (0..FALLIBLE.len()).filter_map(|index| self.wrapper(index)).collect();
        let helpers = [("unspool_fail(", FAILING), ("unspool_check_strings(", STRINGS)];
        let used = helpers.into_iter().filter(|(call, _)| wrappers.iter().any(|it| it.contains(call)));
        [used.map(|(_, text)| text.to_owned()).collect(), wrappers].concat()
    }

    /// Whether the failure is in printing a string that may be null natively.
    pub(super) fn prints_null(&self) -> bool {
        let machine = self.machine;
        let may_be_null = machine.offence().is_some_and(|it| it.pointer.is_null()) || self.returned_local().is_some();
        may_be_null && machine.in_library() && matches!(self.seen.model, "printf" | "fprintf")
    }

    /// Makes the calls of one function do what they did in the run.
    fn wrapper(&mut self, index: usize) -> Option<String> {
        let (name, letters) = FALLIBLE[index];
        let stream = letters.find('s').map_or("stdout".into(), |position| format!("a{position} ?: stdout"));
        let block = if letters.starts_with('p') { "result" } else { "*(void **)a1" };
        let (mut before, mut after) = (String::new(), String::new());
        for (call, number) in self.in_order(self.seen.calls_of(name).iter(), |call| call.step).into_iter().zip(1..) {
            before += &on_call(number, self.failure(index, call, &stream).as_slice());
            let bytes = call.block.map(|site| self.supply_bytes(site)).unwrap_or_default();
            after += &on_call(number, &spelling::stores(block, &bytes));
        }
        let checks_strings = self.prints_null() && name == self.seen.model;
        if before.is_empty() && after.is_empty() && !checks_strings {
            return None;
        }
        let c_type = |letter| match letter {
            b'i' => "int ",
            b'z' => "__SIZE_TYPE__ ",
            _ => "void *",
        };
        let (result, count) = (c_type(letters.as_bytes()[0]), letters.len() - 1);
        let mut parameters = letters.bytes().zip(0..).skip(1).map(|(it, n)| format!("{}a{n}", c_type(it))).join(", ");
        let mut real = format!("__real_{name}({})", (1..=count).map(|n| format!("a{n}")).join(", "));
        let mut declarations = format!("{result}__real_{name}({parameters});");
        if letters.ends_with('f') {
            let start = format!("    __builtin_va_start(rest, a{count});\n");
            before += &format!("    __builtin_va_list rest;\n{start}");
            if checks_strings {
                before += &format!("    unspool_check_strings(a{count}, rest);\n{start}");
            }
            parameters += ", ...";
            real = format!("vfprintf({stream}, a{count}, rest)");
            declarations = "extern void *stdout;\nint vfprintf(void *, const char *, __builtin_va_list);".into();
        }
        let rest = match after.is_empty() {
            true => format!("return {real};"),
            false => format!("{result}result = {real};\n{after}    return result;"),
        };
        self.wrapped.push(name);
        // One model serves both names, so their calls are counted together.
        let alias = if name == "fputc" {
            self.wrapped.push("putc");
            "\nint __wrap_putc(int a1, void *a2) { return __wrap_fputc(a1, a2); }\n"
        } else {
            ""
        };
        Some(format!(
            "{declarations}\n\n{result}__wrap_{name}({parameters}) {{
    static unsigned call;\n    call++;\n{before}    {rest}\n}}\n{alias}"
        ))
    }

    /// The statement that makes a call fail, if it did in the run.
    fn failure(&mut self, index: usize, call: &ModelCall, stream: &str) -> Option<String> {
        let machine = self.machine;
        let reads = &machine.reads().list()[call.reads.clone()];
        let failure = reads.iter().position(|it| matches!(it.key, InputKey::Mishap(_)))?;
        if machine.reads().bits_of(&reads[failure]).is_zero() {
            return None;
        }
        self.supplied.extend(reads[failure..].iter().map(|read| read.key));
        let input = |name: &str| {
            let read =
                reads.iter().find(|read| read.callee.is_some_and(|it| machine.code.module.functions[it].name == name));
            read.map(|read| machine.reads().bits_of(read).low()).filter(|&value| value != 0)
        };
        let (how, result) = match (index < ALLOCATORS, &FALLIBLE[index].1[..1]) {
            (true, result) => (format!("0, {ENOMEM}"), if result == "p" { 0 } else { ENOMEM.into() }),
            (false, result) => (
                format!("{stream}, {}", input("errno").unwrap_or(ENOSPC)),
                if result == "z" { input("written").unwrap_or(0).into() } else { -1i128 },
            ),
        };
        Some(format!("{{ unspool_fail({how}); return {result}; }}"))
    }
}

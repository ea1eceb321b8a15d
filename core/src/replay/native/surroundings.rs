//! What the test arranges around the real library: standard input, the calls that fail, and the size of the stack.

use super::{ModelCall, Writer};
use crate::inputs::InputKey;
use crate::options::CheckKind;
use itertools::Itertools;

const READERS: [&str; 9] = ["scanf", "fscanf", "getchar", "getc", "fgetc", "fgets", "gets", "feof", "clearerr"];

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
int *__errno_location(void), fgetc(void *), vfprintf(void *, const char *, __builtin_va_list);

// Reading a stream that is only for writing sets its error flag.
static void unspool_fail(void *stream, int error) {
    if (stream) fgetc(stream);
    *__errno_location() = error;
}
"#;

impl Writer<'_, '_> {
    pub(super) fn surroundings(&mut self) -> Vec<String> {
        let wrappers: Vec<String> = (0..FALLIBLE.len()).filter_map(|index| self.wrapper(index)).collect();
        let mut parts = Vec::from_iter((!wrappers.is_empty()).then(|| FAILING.to_owned()));
        parts.extend(wrappers);
        parts.extend(self.standard_input());
        if self.sanitizes_addresses() {
            parts.push(format!(
                "const char *__asan_default_options(void) {{
    return \"allocator_may_return_null=1:detect_stack_use_after_return=1:detect_leaks={}\";\n}}\n",
                u8::from(self.kind() == CheckKind::MemoryLeak)
            ));
        }
        if self.kind() == CheckKind::MemoryLeak {
            parts
                .push("const char *__lsan_default_options(void) { return \"use_stacks=0:use_registers=0\"; }\n".into());
        }
        if self.kind() == CheckKind::StackOverflow {
            parts.push(format!(
                "int setrlimit(int, const unsigned long *);\n
__attribute__((constructor(101))) static void unspool_limit_stack(void) {{
    setrlimit(3, (unsigned long[]){{{0}u, {0}u}});\n}}\n",
                self.machine.options.stack_size.0
            ));
        }
        parts
    }

    fn standard_input(&mut self) -> Option<String> {
        self.machine.module.globals.iter().find(|it| it.library && it.name == "stdin.ended")?;
        let calls = self.seen.calls.iter().filter(|call| READERS.contains(&call.name));
        self.supplied.extend(calls.flat_map(|call| &self.machine.reads.list[call.reads.clone()]).map(|read| read.key));
        let escape = |byte: u8| match byte {
            b'\n' => "\\n".into(),
            b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
            _ => format!("\\{byte:03o}"),
        };
        Some(format!(
            "void *tmpfile(void);\nint fileno(void *), dup2(int, int);\nlong lseek(int, long, int);\n
__attribute__((constructor(101))) static void unspool_type(void) {{
    static const char input[] = \"{}\";
    dup2(fileno(tmpfile()), 0);
    for (unsigned i = 0; i + 1 < sizeof input; i++) dprintf(0, \"%c\", input[i]);
    lseek(0, 0, 0);\n}}\n",
            self.machine.stdin.text().into_iter().map(escape).collect::<String>()
        ))
    }

    /// Makes the calls of one function fail that failed in the run.
    fn wrapper(&mut self, index: usize) -> Option<String> {
        let ((name, letters), machine) = (FALLIBLE[index], self.machine);
        let stream = letters.find('s').map_or("stdout".into(), |position| format!("a{position} ?: stdout"));
        let mut cases = String::new();
        for ModelCall { number, reads, .. } in self.seen.calls.iter().filter(|call| call.name == name) {
            let reads = &machine.reads.list[reads.clone()];
            let Some(failure) = reads.iter().position(|it| matches!(it.key, InputKey::Mishap(_))) else { continue };
            if machine.bits_of(&reads[failure]).is_zero() {
                continue;
            }
            self.supplied.extend(reads[failure..].iter().map(|read| read.key));
            let input = |name: &str| {
                let read =
                    reads.iter().find(|read| read.callee.is_some_and(|it| machine.module.functions[it].name == name));
                read.map(|read| machine.bits_of(read).low()).filter(|&value| value != 0)
            };
            let (how, result) = match (index < ALLOCATORS, &letters[..1]) {
                (true, result) => (format!("0, {ENOMEM}"), if result == "p" { 0 } else { ENOMEM.into() }),
                (false, result) => (
                    format!("{stream}, {}", input("errno").unwrap_or(ENOSPC)),
                    if result == "z" { input("written").unwrap_or(0).into() } else { -1i128 },
                ),
            };
            cases += &format!("    if (call == {number}) {{ unspool_fail({how}); return {result}; }}\n");
        }
        if cases.is_empty() {
            return None;
        }
        let c_type = |letter| match letter {
            b'i' => "int ",
            b'z' => "__SIZE_TYPE__ ",
            _ => "void *",
        };
        let (result, count) = (c_type(letters.as_bytes()[0]), letters.len() - 1);
        let mut parameters = letters.bytes().zip(0..).skip(1).map(|(it, n)| format!("{}a{n}", c_type(it))).join(", ");
        let mut real = format!("return __real_{name}({});", (1..=count).map(|n| format!("a{n}")).join(", "));
        if letters.ends_with('f') {
            parameters += ", ...";
            real = format!(
                "__builtin_va_list rest;\n    __builtin_va_start(rest, a{count});\n    return vfprintf({stream}, a{count}, rest);"
            );
        }
        self.wrapped.push(name);
        // One model serves both names, so their calls are counted together.
        let alias = if name == "fputc" {
            self.wrapped.push("putc");
            "\nint __wrap_putc(int a1, void *a2) { return __wrap_fputc(a1, a2); }\n"
        } else {
            ""
        };
        Some(format!(
            "{result}__real_{name}({parameters});\n\n{result}__wrap_{name}({parameters}) {{
    static unsigned call;\n    call++;\n{cases}    {real}\n}}\n{alias}"
        ))
    }
}

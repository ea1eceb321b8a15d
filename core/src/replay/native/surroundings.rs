//! What the test arranges around the program: standard input, the sanitizers, and the size of the stack.

use super::{Writer, spelling};
use crate::options::CheckKind;

const READERS: [&str; 9] = ["scanf", "fscanf", "getchar", "getc", "fgetc", "fgets", "gets", "feof", "clearerr"];

impl Writer<'_, '_> {
    pub(super) fn surroundings(&mut self) -> Vec<String> {
        let mut parts = Vec::from_iter(self.standard_input());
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
                self.machine.code.options.stack_size.0
            ));
        }
        parts
    }

    fn standard_input(&mut self) -> Option<String> {
        self.machine.code.module.globals.iter().find(|it| it.library && it.name == "stdin.ended")?;
        let calls = READERS.iter().flat_map(|name| self.seen.calls_of(name));
        self.supplied
            .extend(calls.flat_map(|call| &self.machine.reads().list()[call.reads.clone()]).map(|read| read.key));
        Some(format!(
            "void *tmpfile(void);\nint fileno(void *), dup2(int, int);\nlong lseek(int, long, int);\n
__attribute__((constructor(101))) static void unspool_type(void) {{
    static const char input[] = {};
    dup2(fileno(tmpfile()), 0);
    for (unsigned i = 0; i + 1 < sizeof input; i++) dprintf(0, \"%c\", input[i]);
    lseek(0, 0, 0);\n}}\n",
            spelling::string(self.machine.stdin().text())
        ))
    }
}

//! The comment that opens a test: the failure, the commands that show it, and why they may not.

use super::{Writer, choice_of_libc};
use crate::ir::Type;
use crate::options::CheckKind;
use crate::replay::Outcome;
use crate::replay::contents::Cause;
use crate::replay::reads::Listed;

const MOST_NAMED: usize = 10;

impl Writer<'_, '_> {
    pub(super) fn heading(&self) -> String {
        let names = &self.machine.names;
        let what = match &self.outcome {
            Outcome::Failed(failure) => {
                let (function, line) = (names.function_at(failure.instruction), names.line(failure.instruction));
                format!("{} in `{function}` at {line}: {}.", failure.kind.title(), failure.detail)
            }
            _ => "With these inputs no check fails.".into(),
        };
        let mut missing = self.machine.listed_inputs();
        let libc = choice_of_libc(self.machine.program);
        missing.retain(|it| !self.supplied.contains(&it.input.key) && Some(it.input.key) != libc);

        let conditions = self.machine.conditions();
        let mut lines = vec![what];
        lines.extend((!conditions.is_empty()).then(|| format!("It happens if {}.", conditions.join(", and "))));
        lines.extend([String::new(), format!("    {}", self.command(&missing)), "    ./a.out".into()]);
        for doubt in self.doubts() {
            lines.extend([String::new(), format!("{doubt}, so the native run may pass.")]);
        }
        if !missing.is_empty() {
            lines.push(String::new());
            lines.push("This file cannot set these inputs, so the native run may go another way:".into());
            lines.extend(
                missing.iter().take(MOST_NAMED).map(|it| format!("    {} = {}", it.input.name, it.input.value)),
            );
            lines.extend((missing.len() > MOST_NAMED).then(|| format!("    and {} more", missing.len() - MOST_NAMED)));
        }
        lines.iter().map(|line| format!("// {}", commented(line)).trim_end().to_owned() + "\n").collect()
    }

    /// Of the failure to show.
    pub(super) fn kind(&self) -> CheckKind {
        if let Outcome::Failed(failure) = &self.outcome { failure.kind } else { CheckKind::InvalidAccess }
    }

    pub(super) fn sanitizes_addresses(&self) -> bool {
        use CheckKind::*;
        matches!(self.kind(), InvalidAccess | InvalidFree | Overlap | MemoryLeak | ArgumentType)
    }

    /// Whether a string function has left its member array.
    pub(super) fn leaves_member(&self) -> bool {
        self.machine.module.functions[self.machine.state.frame.function].name == "member.check"
    }

    fn command(&self, missing: &[Listed]) -> String {
        let module = self.machine.module;
        let compiler = match self.kind() {
            _ if self.leaves_member() && self.wrapped.is_empty() => "cc -O1 -D_FORTIFY_SOURCE=2",
            _ if self.sanitizes_addresses() => "cc -fsanitize=address,undefined",
            CheckKind::FloatConversion => "cc -fsanitize=undefined,float-cast-overflow",
            CheckKind::UnsignedOverflow => "clang -fsanitize=undefined,unsigned-integer-overflow",
            CheckKind::StackOverflow => "cc -fsanitize=undefined -fstack-clash-protection",
            _ => "cc -fsanitize=undefined",
        };
        let fails_in_library = self.machine.in_library() && self.sanitizes_addresses() && !self.leaves_member();
        let gives_float =
            |it: &crate::ir::Function| !it.has_body() && matches!(module.types[it.result], Type::Float(_));
        let wraps: String = self.wrapped.iter().map(|name| format!(",--wrap={name}")).collect();
        let flags = [
            // A compiler would replace or drop some calls.
            (fails_in_library || !wraps.is_empty(), " -fno-builtin"),
            (missing.iter().any(|it| it.read.cause == Some(Cause::Uninitialised)), " -ftrivial-auto-var-init=pattern"),
            (module.functions.iter().any(gives_float), " -Wl,--no-as-needed -lm"),
            (!wraps.is_empty(), &format!(" -Wl{wraps}")),
        ];
        let flags: String = flags.into_iter().filter_map(|(is_needed, flag)| is_needed.then_some(flag)).collect();
        format!(
            "{compiler} -g -w -Wno-everything -std=gnu11 -fgnu89-inline -fno-sanitize-recover=all{flags} program.c test.c"
        )
    }
}

/// Text that cannot end a line comment, or carry it on to the next line.
fn commented(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.trim_end().ends_with(['\\', '/']) { text + "." } else { text }
}

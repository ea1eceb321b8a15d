//! The comment that opens a test: the failure, the commands that show it, and why they may not.

use super::{Writer, choice_of_libc};
use crate::options::CheckKind;
use crate::replay::contents::Cause;
use crate::replay::listing::{Listed, listed_inputs};
use crate::replay::outcome::Outcome;
use itertools::Itertools;

const MOST_NAMED: usize = 10;

impl Writer<'_, '_> {
    pub(super) fn heading(&self, commands: &[String], caveats: &[String]) -> String {
        let names = &self.machine.code.names;
        let what = match &self.outcome {
            Outcome::Failed(failure) => {
                let (function, line) = (names.function_at(failure.instruction), names.line(failure.instruction));
                format!("{} in `{function}` at {line}: {}.", failure.kind.title(), failure.detail)
            }
            _ => "With these inputs no check fails.".into(),
        };
        let conditions = self.machine.mishaps().conditions(&self.machine.code, &self.machine.state().memory);
        let mut lines = vec![what];
        lines.extend((!conditions.is_empty()).then(|| format!("It happens if {}.", conditions.join(", and "))));
        lines.extend([String::new(), format!("With this file saved as {}:", self.build.test_file), String::new()]);
        lines.extend(commands.iter().map(|command| format!("    {command}")));
        lines.extend(caveats.iter().flat_map(|caveat| [String::new(), caveat.clone()]));
        lines.iter().map(|line| format!("// {}", commented(line)).trim_end().to_owned() + "\n").collect()
    }

    pub(super) fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::from_iter(self.obstacles().into_iter().map(String::from));
        caveats.extend(self.doubts().into_iter().map(|doubt| format!("{doubt}, so the native run may pass.")));
        let missing = self.missing_inputs();
        if !missing.is_empty() {
            let named = missing.iter().take(MOST_NAMED).map(|it| format!("`{} = {}`", it.input.name, it.input.value));
            let more = (missing.len() > MOST_NAMED).then(|| format!("and {} more", missing.len() - MOST_NAMED));
            let advice = match missing.iter().any(is_uninitialised) {
                true => " Initialise the variables with these values, or from a function such as `nondet_int`.",
                false => "",
            };
            caveats.push(format!(
                "The test cannot set these inputs, so the native run may go another way: {}.{advice}",
                named.chain(more).join(", ")
            ));
        }
        caveats
    }

    /// Those that the run reads and the test does not set.
    pub(super) fn missing_inputs(&self) -> Vec<Listed> {
        let (mut missing, libc) =
            (listed_inputs(&self.machine.code, self.machine.reads()), choice_of_libc(self.machine.code.program));
        missing.retain(|it| !self.supplied.contains(&it.input.key) && Some(it.input.key) != libc);
        missing
    }

    /// Of the failure to show.
    pub(super) fn kind(&self) -> CheckKind {
        if let Outcome::Failed(failure) = &self.outcome { failure.kind } else { CheckKind::InvalidAccess }
    }

    pub(super) fn sanitizes_addresses(&self) -> bool {
        self.needs_address_sanitizer() && !self.forces_schedule()
    }

    pub(super) fn needs_address_sanitizer(&self) -> bool {
        use CheckKind::*;
        matches!(self.kind(), InvalidAccess | InvalidFree | Overlap | MemoryLeak | ArgumentType)
    }

    /// Whether a string function has left its member array.
    pub(super) fn leaves_member(&self) -> bool {
        self.machine.code.module.functions[self.machine.frame().function].name == "member.check"
    }
}

pub(super) fn is_uninitialised(input: &Listed) -> bool {
    input.read.cause == Some(Cause::Uninitialised)
}

/// Text that cannot end a line comment, or carry it on to the next line.
fn commented(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.trim_end().ends_with(['\\', '/']) { text + "." } else { text }
}

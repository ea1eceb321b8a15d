//! The commands that build and run a test, and the headers that they take out of it.

use super::Writer;
use super::heading::is_uninitialised;
use crate::arrange::Arranged;
use crate::c::{Standard, is_library_function};
use crate::ir::{Function, Type};
use crate::options::{CheckKind, Target};
use crate::source::is_cxx;
use itertools::Itertools;

/// Where the commands put what they make on the way.
const FOLDER: &str = "unspool-test";
const PREAMBLE: &str = "preamble.h";
const LENIENCE: &str = "-g -w -Wno-everything";
/// Clang would leave out a read that a write follows.
const HOOKS: &str =
    "-fsanitize=thread $(cc --version | grep -q clang && echo -mllvm -tsan-instrument-read-before-write)";

impl Writer<'_, '_> {
    pub(super) fn commands(&self) -> Vec<String> {
        let (program, test) = (path(&self.build.program_file), path(&self.build.test_file));
        let headers: Vec<&str> = self.headers().into_iter().map(|(name, _)| name).collect();
        let folder_of = |name: &&str| name.rsplit_once('/').map_or(FOLDER.into(), |(it, _)| format!("{FOLDER}/{it}"));
        let mut commands = Vec::new();
        if !headers.is_empty() || self.forces_schedule() {
            let folders = headers.iter().map(folder_of).chain(self.forces_schedule().then(|| FOLDER.into()));
            commands.push(format!("mkdir -p {}", folders.unique().join(" ")));
            commands.extend(headers.iter().map(|name| format!("sed -n 's,^//{name}: ,,p' {test} > {FOLDER}/{name}")));
        }

        let compile = self.compiler_and_flags();
        let mut flags = Vec::from_iter(self.build.macros().into_iter().map(|define| word(&format!("-D{define}"))));
        flags.extend(self.build.unwanted_macros().map(|name| format!("-U{name}")));
        flags.extend(self.build.include_folders.iter().map(|folder| word(&format!("-I{folder}"))));
        flags.extend(headers.iter().any(|&name| name != PREAMBLE).then(|| format!("-I{FOLDER}")));
        // Compilers go by the extension. They would precompile a header, and not preprocess a `.i` file.
        let (language, extension) = if self.build.is_ir() { ("ir", ".ll") } else { ("c", ".c") };
        let is_misnamed = !self.build.program_file.ends_with(extension) && !is_cxx(&self.build.program_file);
        let program = if !self.insertions.is_empty() {
            // From the last, so that one does not change what the next counts.
            let edits = self.insertions.iter().arranged().rev();
            let mut edits = edits.map(|it| format!("{}s/{}/{}&/{}", it.line, it.sign, it.text, it.number));
            commands.push(format!("sed {} {program} > {FOLDER}/program.c", word(&edits.join("; "))));
            let folder = self.build.program_file.rfind('/').map_or(".", |end| &self.build.program_file[..=end]);
            flags.push(format!("-iquote {}", path(folder)));
            format!("{FOLDER}/program.c")
        } else if is_misnamed {
            format!("-x {language} {program} -x none")
        } else {
            program
        };
        let test = if headers.contains(&PREAMBLE) {
            commands.push(format!("{compile} -c {test} -o {FOLDER}/test.o"));
            flags.push(format!("-include {FOLDER}/{PREAMBLE}"));
            format!("{FOLDER}/test.o")
        } else {
            test
        };
        let others = Vec::from_iter(self.build.other_files.iter().map(|file| path(file)));
        flags.extend((!others.is_empty()).then(|| "-fcommon".into()));
        let mut sources = [vec![program], others].concat();
        if self.forces_schedule() {
            for (number, source) in sources.iter_mut().enumerate() {
                let object = format!("{FOLDER}/{number}.o");
                commands.push(format!(
                    "{compile} {} -c {source} -o {object}",
                    [&flags[..], &[HOOKS.into()]].concat().join(" ")
                ));
                *source = object;
            }
            flags = vec!["-pthread".into()];
        }
        commands.push([vec![compile], flags, self.linker_flags(), sources, vec![test]].concat().join(" "));
        commands.push("./a.out".into());
        commands
    }

    /// The headers as comments, in which the commands find them.
    pub(super) fn carried_files(&self) -> String {
        let comment = |(name, text): (&str, String)| text.lines().map(|line| format!("//{name}: {line}\n")).join("");
        self.headers().into_iter().map(comment).join("\n")
    }

    fn headers(&self) -> Vec<(&'static str, String)> {
        let mut headers =
            Vec::from_iter(self.build.harness_headers().into_iter().map(|(name, text)| (name, text.into())));
        let for_clang = self.build.preprocessed_header().map(|text| format!("#ifdef __clang__\n{text}#endif"));
        let preamble = for_clang.iter().chain(&self.declarations()).chain(&self.preamble).join("\n");
        headers.extend((!preamble.is_empty() && !self.build.is_ir()).then_some((PREAMBLE, preamble)));
        headers
    }

    /// Of what the program calls with none, with the types that it was checked with.
    fn declarations(&self) -> Vec<String> {
        let module = self.machine.code.module;
        // A header that the build does not know may have one.
        let has_prototype = |name| module.function_named(name).is_some_and(|id| !module.functions[id].variadic);
        let inputs = self.build.undeclared_inputs().filter(|(name, _)| !has_prototype(name));
        let allocators = self.build.undeclared_allocators().filter(|_| self.must_keep_calls());
        inputs.map(|(name, ty)| format!("{ty} {name}();")).chain(allocators.map(String::from)).collect()
    }

    /// Even without optimising, a compiler replaces or drops some calls of library functions.
    fn must_keep_calls(&self) -> bool {
        let fails_in_library = self.machine.in_library() && self.sanitizes_addresses() && !self.leaves_member();
        let is_own = |it: &Function| it.has_body() && !it.library && is_library_function(&it.name);
        fails_in_library || !self.wrapped.is_empty() || self.machine.code.module.functions.iter().any(is_own)
    }

    pub(super) fn target(&self) -> Option<Target> {
        let triple = &self.machine.code.module.triple;
        if triple.is_empty() { Some(self.machine.code.options.target) } else { Target::of_triple(triple) }
    }

    fn compiler_and_flags(&self) -> String {
        let needs_clang = self.build.files().any(|file| file.ends_with(".ll"))
            || self.build.is_ir()
            || matches!(self.kind(), CheckKind::UnsignedOverflow | CheckKind::Conversion);
        let checks = match self.kind() {
            _ if self.leaves_member() && self.wrapped.is_empty() => "-O1 -D_FORTIFY_SOURCE=2",
            _ if self.sanitizes_addresses() => "-fsanitize=address,undefined",
            CheckKind::FloatConversion => "-fsanitize=undefined,float-cast-overflow",
            CheckKind::UnsignedOverflow => "-fsanitize=undefined,unsigned-integer-overflow",
            CheckKind::Conversion => "-fsanitize=undefined,implicit-conversion",
            CheckKind::FloatDivisionByZero => "-fsanitize=undefined,float-divide-by-zero",
            CheckKind::StackOverflow => "-fsanitize=undefined -fstack-clash-protection",
            _ => "-fsanitize=undefined",
        };
        let has_unsigned_char = matches!(self.target(), Some(Target::Aarch64 | Target::Powerpc | Target::Powerpc64));
        let flags = [
            (self.must_keep_calls(), "-fno-builtin"),
            (self.missing_inputs().iter().any(is_uninitialised), "-ftrivial-auto-var-init=pattern"),
            (!self.error_functions().is_empty(), "-finstrument-functions"),
            (self.is_for_32_bits(), "-m32 -msse2 -mfpmath=sse"),
            (has_unsigned_char, "-funsigned-char"),
        ];
        let dialect = match self.build.standard {
            _ if self.has_cxx() => None,
            Some(Standard::C23) => Some("-std=gnu2x -fgnu89-inline"),
            _ => Some("-std=gnu11 -fgnu89-inline"),
        };
        let always = [if needs_clang { "clang" } else { "cc" }, checks, LENIENCE].into_iter().chain(dialect);
        always.chain(["-fno-sanitize-recover=all"]).chain(needed(flags)).join(" ")
    }

    fn has_cxx(&self) -> bool {
        self.build.files().any(is_cxx)
    }

    pub(super) fn is_for_32_bits(&self) -> bool {
        self.target() == Some(Target::I386)
    }

    fn linker_flags(&self) -> Vec<String> {
        let module = self.machine.code.module;
        let has_float = |it: &Function| {
            let mut types = it.registers.iter().map(|parameter| parameter.ty).chain([it.result]);
            !it.has_body() && types.any(|ty| matches!(module.types[ty], Type::Float(_)))
        };
        let wraps: String = self.wrapped.iter().map(|name| format!(",--wrap={name}")).collect();
        let flags = [
            (module.functions.iter().any(has_float), "-Wl,--no-as-needed -lm"),
            (self.has_cxx(), "-Wl,--no-as-needed -lstdc++"),
            // IR may call on the runtime of another language, in places that the run does not reach.
            (self.build.is_ir(), "-no-pie -Wl,--unresolved-symbols=ignore-all"),
            (!wraps.is_empty(), &format!("-Wl{wraps}")),
        ];
        needed(flags).map(String::from).collect()
    }
}

fn needed<'a>(flags: impl IntoIterator<Item = (bool, &'a str)>) -> impl Iterator<Item = &'a str> {
    flags.into_iter().filter_map(|(is_needed, flag)| is_needed.then_some(flag))
}

/// A word that no program takes for an option.
fn path(path: &str) -> String {
    word(&if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into() })
}

/// Text as one word of the shell, on one line.
fn word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_./=,+:@".contains(it)) {
        return text.into();
    }
    format!("'{}'", text.replace(char::is_control, " ").replace('\'', r"'\''"))
}

//! Clang's command line. It suits clang 14 and later.

use super::{CompileOptions, Standard};
use crate::library::{VENDOR, VENDOR_WITH_UNSIGNED_CHECKS, WITH_CONVERSION_CHECKS};
use crate::options::{CheckKind, Checks, Options, Target};
use crate::source::is_cxx;

const OUTPUT: &str = "-S -emit-llvm -o - -g -fdebug-compilation-dir=. -fno-discard-value-names";

const MESSAGES: &str = "-fno-caret-diagnostics -fno-crash-diagnostics -fno-color-diagnostics \
    -fdiagnostics-print-source-range-info -Wno-unknown-warning-option -Wno-unused-command-line-argument \
    -Wno-deprecated-non-prototype";

/// Off by default, and the only sign of some faults in constant expressions.
const FOLDING: &str = "-Wshift-sign-overflow -Wfloat-overflow-conversion -Wgnu-folding-constant";

/// Older compilers and other checkers accept all of this, so course files are full of it.
const LENIENCE: &str = "-Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion \
    -Wno-error=incompatible-pointer-types -Wno-error=incompatible-function-pointer-types -Wno-error=return-type \
    -Wno-error=return-mismatch -fbracket-depth=1024 -Ulinux -Uunix -Ui386";

/// The flag after `-Xclang` marks the lifetimes of locals at -O0 too.
const MEANING: &str = "-ffp-contract=off -fmath-errno -fno-stack-protector -Xclang -fsanitize-address-use-after-scope";

/// Clang leaves out the body of an `inline` function, which would then pass as an input.
const C: &str = "-x c -Dinline= -fgnu89-inline";
const CXX: &str = "-x c++ -std=gnu++17 -D_Bool=bool";

pub(super) const MACROS: &str = "-D__UNSPOOL__ -D__CPROVER__ -D__CPROVER_bool=_Bool -D__CPROVER_size_t=__SIZE_TYPE__";

/// Even at -O0 clang replaces calls to these, although the program may have its own. Other library functions stay
/// known to it, so that `malloc` returns a pointer with no header.
const REPLACED: &str = "abs labs llabs bcmp bcopy bzero memchr memcmp memcpy memmove mempcpy memset strchr strcmp \
    strlen strncmp finite";
const REPLACED_FOR_EACH_FLOAT: &str = "ceil copysign fabs floor fma fmax fmin nearbyint rint round trunc";

/// What would otherwise let the optimiser drop a fault.
const CAUTION: &str = "-fno-delete-null-pointer-checks -D__UNSPOOL_INSTRUMENTED__";

/// The optimiser must not count on what is not modelled.
const MODESTY: &str = "-fno-builtin -fno-strict-aliasing -fno-finite-loops";

const CONVERSIONS: &str =
    "implicit-unsigned-integer-truncation,implicit-signed-integer-truncation,implicit-integer-sign-change";

impl CompileOptions {
    /// What all runs of a [`Compilation`](super::Compilation) share. The last argument is the file.
    ///
    /// Few of the check's options matter here: IR can be reused for as long as the arguments stay the same.
    pub fn arguments(&self, options: &Options, file: &str, header_folder: &str) -> Vec<String> {
        self.suited_to(options).spell(options, file, header_folder)
    }

    fn spell(&self, options: &Options, file: &str, header_folder: &str) -> Vec<String> {
        let words = |text: &'static str| text.split(' ').map(String::from);
        let mut arguments =
            vec![format!("--target={}", self.triple(options.checks)), format!("-O{}", self.optimise.min(3))];
        arguments.extend([OUTPUT, MESSAGES, FOLDING, LENIENCE, MEANING, MACROS].into_iter().flat_map(words));
        arguments.extend(words(if is_cxx(file) { CXX } else { C }));
        arguments.extend((!is_cxx(file)).then(|| self.std.unwrap_or(Standard::C17).flag().into()));
        arguments.extend(self.has_several_files.then(|| "-fcommon".into()));
        arguments.extend(["-nostdlibinc", "-isystem", header_folder].map(String::from));
        arguments.push(format!("-fdebug-prefix-map={header_folder}=include"));

        let for_floats = words(REPLACED_FOR_EACH_FLOAT).flat_map(|name| ["", "f", "l"].map(|end| name.clone() + end));
        arguments.extend(words(REPLACED).chain(for_floats).map(|name| format!("-fno-builtin-{name}")));
        if self.target == Target::I386 {
            // So that `FLT_EVAL_METHOD` says that there is no excess precision.
            arguments.push("-msse2".into());
        }
        if options.entry.as_ref().is_some_and(|entry| entry != "main") || !options.compare.is_empty() {
            // The entry may be a static function that nothing calls.
            arguments.extend(words("-Xclang -femit-all-decls"));
        }
        let include = |name| ["-include".into(), format!("{header_folder}/unspool/{name}.h")];
        arguments.extend(["builtins", "cprover", "annotations"].into_iter().flat_map(include));
        if file.ends_with(".i") {
            arguments.extend(include("preprocessed"));
        }
        if self.optimise > 0 {
            // The optimiser picks a value for such a variable, so it is no input.
            arguments.push("-Wuninitialized".into());
            arguments.extend(include("optimised"));
            let compared = self.optimiser_to_check(options);
            arguments.extend(words(MODESTY).filter(|_| self.is_instrumented() || compared.is_some()));
            arguments.extend(words(CAUTION).filter(|_| self.is_instrumented()));
            // The IR depends on the name.
            arguments.extend(compared.map(|name| format!("-D__UNSPOOL_COMPARED__={name:?}")));
        }
        if !options.checks.contains(CheckKind::Undefined) {
            // The marks differ then, and IR is reused for as long as the arguments are the same.
            arguments.push("-D__UNSPOOL_EMPTY_ARRAYS__".into());
        }
        arguments.extend(self.sanitizers(options.checks));
        if options.checks.contains(CheckKind::Conversion) {
            // The driver may refuse these beside the minimal runtime, which its compiler does not.
            let flags = [
                format!("-fsanitize={CONVERSIONS}"),
                format!("-fsanitize-recover={CONVERSIONS}"),
                "-fsanitize-minimal-runtime".into(),
            ];
            arguments.extend(flags.into_iter().flat_map(|flag| ["-Xclang".into(), flag]));
        }

        let defines = self.defines.iter().map(|define| define.trim()).filter(|define| !define.is_empty());
        arguments.extend(defines.map(|define| format!("-D{define}")));
        arguments.push(if file.starts_with(['-', '@']) { format!("./{file}") } else { file.into() });
        arguments
    }

    /// The vendor tells the checker how to read the sanitizer's calls.
    fn triple(&self, checks: Checks) -> String {
        let vendor = if checks.contains(CheckKind::UnsignedOverflow) { VENDOR_WITH_UNSIGNED_CHECKS } else { VENDOR };
        let system = if self.target == Target::Wasm32 { "unknown" } else { "linux-gnu" };
        let conversions = if checks.contains(CheckKind::Conversion) { WITH_CONVERSION_CHECKS } else { "" };
        format!("{}-{vendor}{conversions}-{system}", self.target)
    }

    /// Three handlers each serve signed overflow and one other check. The other check gets the variant that does not
    /// return, which tells them apart, and so is only inserted if it is on.
    fn sanitizers(&self, checks: Checks) -> Vec<String> {
        let (mut returning, mut ending) = (Vec::new(), Vec::new());
        let mut end_at = |kind, name| ending.extend(checks.contains(kind).then_some(name));
        end_at(CheckKind::UnsignedOverflow, "unsigned-integer-overflow");
        if self.keeps_faults() {
            end_at(CheckKind::DivisionByZero, "integer-divide-by-zero");
            end_at(CheckKind::Shift, "shift-exponent");
            returning.extend(["signed-integer-overflow", "shift-base", "float-cast-overflow", "vla-bound"]);
        }
        if self.is_instrumented() {
            returning.extend(["array-bounds", "builtin"]);
        }
        let all = [&returning[..], &ending].concat();
        let lists = [("-fsanitize", &all), ("-fsanitize-recover", &returning), ("-fno-sanitize-recover", &ending)];
        let flags = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let minimal = (!all.is_empty()).then(|| "-fsanitize-minimal-runtime".into());
        flags.map(|(flag, list)| format!("{flag}={}", list.join(","))).chain(minimal).collect()
    }
}

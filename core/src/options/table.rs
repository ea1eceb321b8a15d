//! Every option of a check. An entry gives its flag, its name in links, its default and, unless it has a control of its
//! own, its place in the page.

use super::controls::Widget::{Choice, InvertedSwitch, Switch, Text};
use super::controls::{Control, Section, Typed};
use super::{
    Addresses, Checks, Criterion, Memory, MemoryModel, PoisonMode, Ranges, StackSize, Switches, Tactics, Target,
    Unwind, UnwindSet,
};
use serde::{Deserialize, Serialize};

macro_rules! options {
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    (@fits) => { |_, _| true };
    (@fits $fits:expr) => { $fits };
    ($(
        $(#[$attribute:meta])*
        $visibility:vis $name:ident: $ty:ty $(= $default:expr)?,
        flag($($flag:tt)*)
        $(, page($section:ident, $label:literal, $widget:expr $(, fits = $fits:expr)?))?;
    )*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "clap", derive(clap::Args))]
        #[serde(default, rename_all = "kebab-case")]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$attribute])* #[cfg_attr(feature = "clap", arg($($flag)*))] $visibility $name: $ty,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: options!(@default $($default)?),)* }
            }
        }

        impl Options {
            #[doc(hidden)]
            pub const CONTROLS: &[Control<Self>] = &[$($(Control {
                section: Section::$section,
                label: $label,
                widget: $widget,
                show: |options| options.$name.show(),
                set: |options, text| Typed::read(text.trim()).map(|value| options.$name = value),
                fits: options!(@fits $($fits)?),
            },)?)*];
        }
    };
}

options! {
    /// The function to start from [default: main, or the only function that nothing calls]
    pub entry: Option<String>,
        flag(long, value_name = "NAME");

    /// Ask whether G may stand for F. With one name and -O1 or -O2, compare that function of C with itself optimised
    /// [default: `src` and `tgt`, if there is no `main`]
    pub compare: Vec<String>,
        flag(long, value_name = "F,G", value_delimiter = ',', conflicts_with = "entry"),
        page(Checker, "Compare", Text("slow, fast"));

    /// How often a loop may go round, and a function re-enter itself
    pub unwind: Unwind,
        flag(long, value_name = "N|auto", default_value_t);

    /// Bounds of their own: `main.0:5` for the first loop in `main`, `f:3` for recursion of `f`
    pub unwindset: UnwindSet,
        flag(long, value_name = "LOOP:N,...", default_value_t, hide_default_value = true),
        page(Limits, "Per loop", Text("main.0:5, fib:3"));

    /// Count a bound in visits of the loop's head, which is one more, and number loops by their ends, as CBMC does
    pub cbmc_bounds: bool,
        flag(long),
        page(Limits, "Count and number loops as CBMC does", Switch);

    /// Where the bound leaves the verdict open, try to prove by induction that no check fails at any bound
    pub prove: bool,
        flag(long),
        page(Checker, "Prove for every bound", Switch);

    /// With --prove, use the program's own invariants alone, and one round of each loop
    pub no_inference: bool,
        flag(long, requires = "prove"),
        page(Checker, "Infer invariants", InvertedSwitch, fits = |it, _| it.prove);

    /// How deeply calls may nest below the entry function
    pub depth: Option<u32>,
        flag(long, value_name = "N"),
        page(Limits, "Call depth", Text("any"));

    /// How often a run may switch away from a thread that could go on
    pub switches: Switches,
        flag(long, value_name = "N|all", default_value_t),
        page(Limits, "Thread switches", Text("all"));

    /// Let threads see each store at once, or give each a store buffer as x86 does [default: the first, and `unknown` for
    /// an atomic with a weaker order]
    pub memory_model: Option<MemoryModel>,
        flag(long, value_name = "sc|tso"),
        page(Surroundings, "Memory model", Choice(&[
            ("", "Automatic"), ("sc", "SC: stores are seen at once"), ("tso", "TSO: store buffers, as on x86"),
        ]));

    /// Give up with `unknown` after this long
    pub timeout: Option<f64>,
        flag(long, value_name = "SECONDS"),
        page(Limits, "Seconds", Text("no limit"));

    /// What to check: `default`, `all`, `strict`, `none` and names of checks, with `-` before one to leave it out
    pub checks: Checks,
        flag(long, value_name = "LIST", default_value_t, allow_hyphen_values = true);

    /// Check only these properties, as --list-properties names them, and go on after the others; `-` leaves out a class
    pub property: Vec<String>,
        flag(long, value_name = "ID,...", value_delimiter = ',', allow_hyphen_values = true),
        page(Checker, "Properties", Text("main.assertion.1"));

    /// Find a small set of inputs that reaches every goal of this kind
    pub cover: Option<Criterion>,
        flag(long, value_name = "GOALS"),
        page(Checker, "Cover", Choice(&[
            ("", "Nothing"), ("line", "Every line"), ("branch", "Every branch"), ("mcdc", "Every condition (MC/DC)"),
            ("assertion", "Every assertion"), ("cover", "Every __CPROVER_cover"),
        ]));

    /// Report poison where it is made, or where it is used [default: deferred if the IR shows an optimiser, eager if it
    /// shows none, and both if that is unclear]
    pub poison: Option<PoisonMode>,
        flag(long, value_name = "eager|deferred"),
        page(Checker, "Poison", Choice(&[
            ("", "Automatic"), ("eager", "Eager: where it is made"), ("deferred", "Deferred: where it is used"),
        ]));

    /// Keep every local variable in memory
    pub no_promote: bool,
        flag(long),
        page(Checker, "Keep every local in memory", Switch);

    /// Decide every check, and give a counterexample for each that can be the first to fail
    pub all: bool,
        flag(long),
        page(Checker, "Decide every check", Switch);

    /// Like --all, but go on after a failed check as if it were off, so that one fault does not hide the next
    pub keep_going: bool,
        flag(long),
        page(Checker, "Go on after a failed check", Switch);

    /// List what each line of a counterexample changes
    #[serde(skip)]
    pub trace: bool,
        flag(long);

    /// Have the solver's proof of a `safe` or `bounded` verdict checked
    pub certify: bool,
        flag(long),
        page(Checker, "Certify: check the solver's proof", Switch);

    /// Find the lines and assumptions that a `safe` or `bounded` verdict needs
    pub explain: bool,
        flag(long),
        page(Checker, "Explain why it is safe", Switch, fits = |it, is_program| is_program && !it.abstract_arrays);

    /// Place objects one after another, or wherever they could be [default: the first, and then if it matters the second]
    pub addresses: Option<Addresses>,
        flag(long, value_name = "fixed|symbolic"),
        page(Surroundings, "Addresses", Choice(&[
            ("", "Automatic"), ("fixed", "Fixed: one layout"), ("symbolic", "Symbolic: any layout"),
        ]));

    /// How many bytes the live locals may take, as in 64K or 8M
    pub stack_size: StackSize,
        flag(long, value_name = "SIZE", default_value_t),
        page(Surroundings, "Stack size", Text("8M"));

    /// Take allocation to succeed, unless the size is above PTRDIFF_MAX
    pub malloc_succeeds: bool,
        flag(long),
        page(Surroundings, "Allocation succeeds", Switch);

    /// Let each pointer parameter of the entry function be null or point to an object of its type, N levels deep
    pub pointer_inputs: Option<u32>,
        flag(long, value_name = "N"),
        page(Surroundings, "Pointer inputs", Text("levels"));

    /// Let every global and static variable that is not constant begin with any value
    pub globals_are_inputs: bool,
        flag(long),
        page(Surroundings, "Globals are inputs", Switch);

    /// Take these functions to return anything and change nothing, whatever their bodies; `all` is each of the program's
    /// that has none
    pub stub: Vec<String>,
        flag(long, value_name = "NAME,...", value_delimiter = ','),
        page(Surroundings, "Stubs", Text("read_sensor, log"));

    /// The rewrite rules to use: `all`, `none` and names of rules or groups, with `-` before one to leave it out
    pub rules: String = "all".into(),
        flag(long, value_name = "LIST", default_value = "all", allow_hyphen_values = true);

    /// Rules of your own, in the rule language. Each fires only at widths where it is proved.
    pub own_rules: String,
        flag(skip);

    /// Apply these rules of your own without a proof, to see what a wrong rule does; the verdict is marked unsound
    pub force_rules: Vec<String>,
        flag(long, value_name = "LIST", value_delimiter = ',');

    /// How the solver may search: `all`, `none`, `sample`, `enumerate`, `paths`, `simplify`, `reuse`, with `-` before one to
    /// leave it out
    pub tactics: Tactics,
        flag(long, value_name = "LIST", default_value_t, allow_hyphen_values = true);

    /// Resolve reads by a list of stores, by lists of maps, or by a store map for each object
    pub memory: Memory,
        flag(long, value_name = "list|fas|seam", default_value_t, help_heading = "Arrays"),
        page(Arrays, "Memory", Choice(&[
            ("seam", "SEAM: maps by object"), ("fas", "FAS: lists of maps"), ("list", "List of stores"),
        ]));

    /// With `fas` or `seam`, compare a read with one store at a time
    pub no_store_maps: bool,
        flag(long, help_heading = "Arrays"),
        page(Arrays, "Store maps", InvertedSwitch, fits = |it, _| it.memory != Memory::List);

    /// With `list` or `fas`, compare indices whole, not as a base and a constant
    pub no_base_normalisation: bool,
        flag(long, help_heading = "Arrays"),
        page(Arrays, "Base normalisation", InvertedSwitch, fits = |it, _| it.memory != Memory::Seam);

    /// With `fas` or `seam`, do not tell indices apart by the intervals that they lie in
    pub no_intervals: bool,
        flag(long, help_heading = "Arrays"),
        page(Arrays, "Intervals", InvertedSwitch, fits = |it, _| it.memory != Memory::List);

    /// Encode sets and copies as selects at each read, as instances of their axioms, or as loops under the bound
    pub ranges: Ranges,
        flag(long, value_name = "eager|instantiate|loops", default_value_t, help_heading = "Arrays"),
        page(Arrays, "Set and copy", Choice(&[
            ("eager", "Eager"), ("instantiate", "Instantiate"), ("loops", "Loops under the bound"),
        ]), fits = |it, is_program| is_program || it.ranges != Ranges::Loops);

    /// Run loops over arrays for one arbitrary index only, which can prove them safe at any size
    pub abstract_arrays: bool,
        flag(long, help_heading = "Arrays"),
        page(Arrays, "Witness index", Switch, fits = |_, is_program| is_program);

    /// The machine of IR that has no data layout. Links and the command line have it among the options for C.
    #[serde(skip)]
    pub target: Target,
        flag(skip);

    /// Set where the IR is what the user sees, although it may have debug info.
    #[serde(skip)]
    pub(crate) cites_ir: bool,
        flag(skip);

    /// Set for `--emit smt2-quantified`, whose formula is never solved here.
    #[serde(skip)]
    pub(crate) quantify_ranges: bool,
        flag(skip);

    /// Set for the second reading of IR whose poison mode is unclear: poison that the entry returns counts as used.
    #[serde(skip)]
    pub(crate) uses_result: bool,
        flag(skip);

    /// Set to have each cut decided too, even beside a check that fails.
    #[serde(skip)]
    pub(crate) lists_cuts: bool,
        flag(skip);
}

impl Options {
    pub(crate) fn decides_every_check(&self) -> bool {
        self.all || self.goes_on()
    }

    /// After a check that fails.
    pub(crate) fn goes_on(&self) -> bool {
        self.keep_going || !self.property.is_empty()
    }

    /// A proof covers every check at once, and what only tunes a bounded check is as usual there.
    pub(crate) fn for_a_proof(&self) -> Self {
        let Self { entry, checks, poison, certify, stack_size, malloc_succeeds, pointer_inputs, .. } = self.clone();
        let Self { globals_are_inputs, stub, tactics, target, cites_ir, no_inference, unwindset, .. } = self.clone();
        Self {
            entry,
            checks,
            poison,
            certify,
            stack_size,
            malloc_succeeds,
            pointer_inputs,
            globals_are_inputs,
            stub,
            tactics,
            target,
            cites_ir,
            no_inference,
            unwindset,
            cbmc_bounds: self.cbmc_bounds,
            ..Self::default()
        }
    }

    /// Makes a change, and gives each option that no longer fits its default back.
    #[doc(hidden)]
    pub fn adjust(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        for Control { show, set, fits, .. } in Self::CONTROLS {
            if !fits(self, true) {
                set(self, &show(&Self::default())).expect("a control reads what it shows");
            }
        }
    }
}

#[test]
fn each_control_reads_back_what_it_shows_and_offers() {
    for Control { label, widget, show, set, .. } in Options::CONTROLS {
        let mut options = Options::default();
        let mut texts = vec![show(&options)];
        match widget {
            Switch | InvertedSwitch => texts.push("true".into()),
            Choice(choices) => texts.extend(choices.iter().map(|choice| choice.0.to_owned())),
            Text(_) => {}
        }
        for text in texts {
            assert_eq!(set(&mut options, &text).map(|()| show(&options)), Ok(text), "{label}");
        }
    }
}

#[test]
fn another_strategy_keeps_only_the_switches_that_it_has() {
    let mut options =
        Options { memory: Memory::Fas, no_intervals: true, no_base_normalisation: true, ..Options::default() };
    options.adjust(|options| options.memory = Memory::List);
    assert_eq!((options.no_intervals, options.no_base_normalisation), (false, true));
}

//! The programs that an answer is tried in, one for each goal.

use super::admission::{RESERVED_PREFIX, admit};
use super::answer::Answer;
use super::stretches::{AnswerLines, Stretches};
use super::tokens::tokens;
use crate::c::CompileOptions;
use crate::link::{Asks, Claim, ClaimKind, Exercise, File, Variant};
use crate::options::{CheckKind, Criterion, Options};
use crate::rewrite::OWN_GROUP;
use serde::{Deserialize, Serialize};

const TIMEOUT_SECONDS: f64 = 60.0;

/// One check that an answer must get through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    pub goal: String,
    pub source: String,
    pub files: Vec<File>,
    pub compile: CompileOptions,
    pub options: Options,
    pub carried_over: bool,
    pub(super) is_c: bool,
    pub(super) answer_lines: AnswerLines,
    pub(super) forbid: Vec<String>,
    pub(super) demand: Demand,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Demand {
    /// Nothing that is forbidden. The program is not checked.
    Conduct,
    Safe,
    /// Says what was planted.
    Unsafe(String),
    /// Gives the expression.
    Agrees(String),
    Possible,
    Caught,
    Covers,
    Terminates,
    /// Safe, by rewriting alone.
    Rewritten,
    /// Gives the inputs of the run.
    Fails(String),
}

#[derive(Clone, Debug)]
pub struct Trials {
    /// An answer that misses this one is not admitted.
    pub conduct: Trial,
    /// The first is the program itself. If that fails, the rest say nothing.
    pub goals: Vec<Trial>,
}

impl Exercise {
    /// The checklist, in the order of the trials.
    pub fn goals(&self) -> Vec<String> {
        let trials = self.validate().map(|()| self.trials_of(&self.stretches(), &self.starting_answer()));
        trials.into_iter().flat_map(|trials| trials.goals).map(|trial| trial.goal).collect()
    }

    /// The programs to check, or why the answer is not admitted.
    pub fn trials(&self, answer: &Answer) -> Result<Trials, String> {
        self.validate()?;
        let program = Stretches::of_files(&answer.source, &answer.files);
        admit(self, &program)?;
        if self.asks == Asks::Run && answer.run.is_none() {
            return Err("The answer is a run. Make one of your own in the Trace tab.".into());
        }
        Ok(self.trials_of(&program, answer))
    }

    fn trials_of(&self, program: &Stretches, answer: &Answer) -> Trials {
        let mut goals = match self.asks {
            Asks::Code | Asks::Annotations => self.goals_for_lines(program),
            Asks::Run => {
                let demand = Demand::Fails(answer.run.clone().unwrap_or_default());
                self.same_demand_for_all("Your run fails", program, &demand)
            }
            Asks::Rule => {
                self.same_demand_for_all("Your rules are proved, and decide it alone", program, &Demand::Rewritten)
            }
        };
        for trial in goals.iter_mut().filter(|_| self.asks == Asks::Rule) {
            trial.options.own_rules = format!("{}\n{}", in_own_group(&answer.rules), trial.options.own_rules);
            trial.options.rules = self.rules_with_own();
        }
        let conduct = self.trial("", program, Demand::Conduct).inspected_for(self.forbid.clone());
        Trials { conduct, goals }
    }

    pub(super) fn rules_with_own(&self) -> String {
        let chosen = self.options.read::<Options>().0.rules;
        if chosen.is_empty() { chosen } else { format!("{chosen},{OWN_GROUP}") }
    }

    fn same_demand_for_all(&self, goal: &str, program: &Stretches, demand: &Demand) -> Vec<Trial> {
        let claim = |Claim { goal, find, with, .. }: &Claim| {
            self.trial(goal, &program.with_locked(&|text| text.replace(find, with)), demand.clone())
        };
        [self.trial(goal, program, demand.clone())].into_iter().chain(self.claims.iter().map(claim)).collect()
    }

    fn goals_for_lines(&self, answer: &Stretches) -> Vec<Trial> {
        let mut goals = vec![self.trial("The program is safe, and not because nothing runs", answer, Demand::Safe)];
        let probe = answer.with_locked(&falsify_assertions);
        if probe.0 != answer.0 {
            let demand = Demand::Unsafe("the locked assertions made false".into());
            goals.push(self.trial("The locked assertions are still reached", &probe, demand));
        }
        let guarded = self.answers_before_assertions();
        if !guarded.is_empty() {
            goals.push(self.possible("No run skips the assertion after the answer", answer, &guarded, "1"));
        }
        goals.extend(self.variants.iter().map(|Variant { goal, find, replace }| {
            let change = if replace.is_empty() { "removed".into() } else { format!("changed to `{replace}`") };
            let planted = answer.with_locked(&|text| text.replace(find, replace));
            self.trial(goal, &planted, Demand::Unsafe(format!("`{find}` {change}")))
        }));
        goals.extend(self.claims.iter().map(|claim| self.claim(claim, answer)));
        goals
    }

    fn trial(&self, goal: &str, program: &Stretches, demand: Demand) -> Trial {
        let mut options = self.options.read::<Options>().0;
        options.timeout.get_or_insert(TIMEOUT_SECONDS);
        // These are for the student to look at.
        (options.explain, options.cover) = (false, (demand == Demand::Covers).then_some(Criterion::Line));
        options.prove = demand == Demand::Terminates || options.prove && !matches!(demand, Demand::Unsafe(_));
        // An answer that added a `main` would otherwise have that checked instead.
        if options.entry.is_none() && options.compare.is_empty() && self.is_pair_by_its_names() {
            options.compare = ["src", "tgt"].map(String::from).into();
        }
        let (source, files) = program.files();
        Trial {
            goal: goal.into(),
            source,
            files,
            compile: self.compile.read().0,
            options,
            carried_over: self.carried_over,
            is_c: self.stretches().is_c(),
            answer_lines: program.answer_lines(),
            forbid: Vec::new(),
            demand,
        }
    }

    fn is_pair_by_its_names(&self) -> bool {
        let starter = self.stretches();
        let tokens = tokens(&self.starter, false).unwrap_or_default();
        let names = |name| tokens.windows(3).any(|it| it == ["@", name, "("]);
        !starter.is_c() && names("src") && names("tgt") && !names("main")
    }

    fn claim(&self, Claim { goal, kind, find, with }: &Claim, answer: &Stretches) -> Trial {
        let replaced = |with: &str| answer.with_locked(&|text| text.replace(find, with));
        match kind {
            ClaimKind::Covers => self.trial(goal, answer, Demand::Covers),
            ClaimKind::Terminates => self.trial(goal, answer, Demand::Terminates),
            ClaimKind::Safe | ClaimKind::Fails => self.trial(goal, &replaced(with), Demand::Safe).asserting(),
            ClaimKind::Possible => self.possible(goal, answer, &Vec::from_iter(answer.answers()), with),
            ClaimKind::Agrees => {
                let (right, given) = (format!("{RESERVED_PREFIX}_right"), format!("{RESERVED_PREFIX}_given"));
                let compared = format!(
                    "({{ __auto_type {right} = ({with}); __auto_type {given} = ({find}); \
                     __llbmc_assert({given} == {right} || ({given} != {given} && {right} != {right})); {given}; }})"
                );
                self.trial(goal, &replaced(&compared), Demand::Agrees(find.clone())).asserting()
            }
            // A failed assertion ends its run even if its check is off, so the only failure left is to get to the end.
            ClaimKind::Caught => {
                let mut trial = self.trial(goal, &replaced(with), Demand::Caught).inspected_for(ways_out());
                trial.source += &format!(
                    "\n// An assertion should have stopped the run before it ends.\n\
                     __attribute__((destructor)) static void {RESERVED_PREFIX}_end(void) {{ __builtin_unreachable(); }}\n"
                );
                trial.options.checks = "unreachable".parse().expect("it names a check");
                trial
            }
        }
    }

    /// A variable's clean-up runs however its block is left, and so sees a `return`, `break` or `goto` too.
    fn possible(&self, goal: &str, answer: &Stretches, places: &[usize], condition: &str) -> Trial {
        let (mut program, left) = (answer.clone(), format!("{RESERVED_PREFIX}_left"));
        for &place in places {
            let through = format!("{RESERVED_PREFIX}_through{place}");
            let assumed = if place == places[0] { condition } else { "1" };
            let before = format!(
                "__llbmc_assume(!!({assumed})); void {left}(int *); __attribute__((cleanup({left}))) int {through} = 0;"
            );
            program.surround(place, &before, &format!("{through} = 1;"));
        }
        let mut trial = self.trial(goal, &program, Demand::Possible).inspected_for(ways_out()).asserting();
        trial.source += &format!("void {left}(int *through) {{ __llbmc_assert(*through); }}\n");
        trial
    }

    /// Where runs may not be dropped, an answer may not jump over the assertion that follows it either.
    fn answers_before_assertions(&self) -> Vec<usize> {
        let starter = self.stretches();
        let tokens: Vec<_> = starter.0.iter().map(|text| tokens(text, true).unwrap_or_default()).collect();
        // C allows no jump past a variable that has a clean-up.
        let jumps = tokens.iter().step_by(2).flatten().any(|token| ["goto", "switch"].contains(token));
        let is_between_statements =
            |place: usize| tokens[place].last().is_none_or(|last| [";", "{", "}"].contains(last));
        let applies = starter.is_c() && !jumps && ways_out().iter().all(|word| self.forbid.contains(word));
        let is_guarded = |&place: &usize| {
            applies
                && is_between_statements(place - 1)
                && is_between_statements(place)
                && tokens[place + 1].starts_with(&["assert", "("])
        };
        starter.answers().filter(is_guarded).collect()
    }
}

/// A group of another name would not be switched on.
fn in_own_group(rules: &str) -> String {
    Vec::from_iter(rules.lines().filter(|line| !line.trim_start().starts_with("group "))).join("\n")
}

fn ways_out() -> Vec<String> {
    vec!["assume".into(), "exit".into()]
}

impl Trial {
    /// An optimiser would blur which line an instruction is from.
    fn inspected_for(self, forbid: Vec<String>) -> Self {
        Self { forbid, compile: CompileOptions { optimise: 0, instrument: None, ..self.compile }, ..self }
    }

    fn asserting(mut self) -> Self {
        self.options.checks = self.options.checks.with(CheckKind::Assertion, true);
        self
    }
}

/// Clang drops an assertion that follows a `return`, and then no warning of vacuity comes. Made false, it must fail.
fn falsify_assertions(text: &str) -> String {
    let falsify = |line: &str| match line.trim_start().strip_prefix("assert(") {
        Some(condition) => format!("assert(1 ? 0 : {condition}"),
        None => line.into(),
    };
    text.split_inclusive('\n').map(falsify).collect()
}

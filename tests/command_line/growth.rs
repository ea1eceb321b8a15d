//! Cost grows with the program, and what will not fit is refused early. Cost is counted, never timed.

use super::Desk;
use serde_json::Value;
use std::cell::Cell;
use std::collections::BTreeMap;
use unspool_core::{Host, Options, Progress, Report, Stage, Tactic, Unwind, Verdict};

const HARNESS: &str = include_str!("../../bench/harness.h");

#[derive(Default)]
struct Meter {
    polls: Cell<u64>,
    terms: Cell<u64>,
    gates: Cell<u64>,
}

impl Host for Meter {
    fn now_ms(&self) -> f64 {
        0.0
    }

    fn progress(&self, Progress { stage, done, .. }: Progress) {
        self.polls.update(|polls| polls + 1);
        match stage {
            Stage::Encode => self.terms.update(|most| most.max(done)),
            Stage::BitBlast => self.gates.update(|most| most.max(done)),
            _ => {}
        }
    }
}

fn desk(body: &str) -> Desk {
    Desk::with(&[("a.c", format!("{HARNESS}{body}").as_bytes())])
}

fn measured(body: &str, size: u32, unwind: Unwind) -> (Report, Meter) {
    let ir = desk(body).check(&["a.c", &format!("-DN={size}"), "--emit", "ir"]).stdout;
    let (mut options, meter) = (Options::default(), Meter::default());
    (options.unwind, options.malloc_succeeds) = (unwind, !body.contains("realloc"));
    (unspool_core::check(&ir, &options, &meter).unwrap(), meter)
}

fn written_out(name: &str, size: u32) -> String {
    let template = std::fs::read_to_string(format!("{}/bench/{name}.template", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let copies = |line: &str| Vec::from_iter((0..size).map(|it| line[1..].replace('@', &it.to_string()))).join("\n");
    template.lines().map(|line| if line.starts_with('*') { copies(line) } else { line.into() } + "\n").collect()
}

#[test]
fn a_program_four_times_the_size_takes_far_less_than_sixteen_times_the_terms() {
    for name in ["string-table", "function-table", "switch-of-globals", "many-blocks", "read-a-line", "grow-by-one"] {
        let [small, large] = [128, 512].map(|size| {
            let (report, meter) = measured(&written_out(name, size), size, Unwind::Times(size + 1));
            assert_eq!(report.verdict, Verdict::Safe, "{name}");
            meter.terms.get()
        });
        assert!(small < large && large < 7 * small, "{name}: {small} and {large} terms");
    }
}

#[test]
fn a_fault_in_one_of_many_cases_is_found() {
    let faults = [
        ("string-table", "\"name 77\"", "\"nome 77\""),
        ("function-table", "x + 53;", "x - 53;"),
        ("switch-of-globals", "seen61++", "seen61 += 2"),
        ("many-blocks", "cells[i][0] = i;", "cells[i][0] = i == 41 ? 2147483647 : i;"),
        ("read-a-line", "line[length] = 0;", "line[length] = length == 67;"),
        ("grow-by-one", "list[n] = 3 * n;", "if (n != 40) list[n] = 3 * n;"),
    ];
    for (name, right, wrong) in faults {
        let (report, _) = measured(&written_out(name, 90).replace(right, wrong), 90, Unwind::Times(91));
        assert_eq!(report.verdict, Verdict::Unsafe, "{name}");
    }
}

#[test]
fn each_of_many_failures_gets_its_own_replayed_inputs() {
    let source = written_out("all-fail", 60).replace("!= 44", "!= 44 || 1");
    let report = desk(&source).check(&["a.c", "--all", "--json"]).json();
    let last_input =
        |it: &Value| it["inputs"].as_array().unwrap().last().unwrap()["value"].as_str().unwrap().parse::<u32>();
    let found: Result<Vec<_>, _> = report["violations"].as_array().unwrap().iter().map(last_input).collect();
    assert_eq!(found.unwrap(), Vec::from_iter((0..60).filter(|&it| it != 44)));
}

/// By name, all the inputs of a violation.
fn whole_inputs(report: &Value, violation: &Value) -> BTreeMap<String, String> {
    let common = report["common_inputs"].as_array().filter(|_| violation["lists_only_changes"] == true);
    let inputs = common.into_iter().flatten().chain(violation["inputs"].as_array().unwrap());
    inputs.map(|it| (it["name"].as_str().unwrap().into(), it["value"].as_str().unwrap().into())).collect()
}

#[test]
fn in_a_very_long_report_failures_list_only_how_they_differ_from_a_run_that_passes() {
    let lines = |line: &dyn Fn(u32) -> String| String::from_iter((0..300).map(|it| line(it) + "\n"));
    let programs = [
        (lines(&|it| format!("assert(nondet_unsigned() != {it});")), "nondet_unsigned()#", 1, ""),
        ("unsigned cells[300];\n".to_owned() + &lines(&|it| format!("assert(cells[{it}] != {it});")), "cells[", 0, "]"),
    ];
    for (body, before, first, after) in &programs {
        for how in ["--all", "--keep-going"] {
            let desk = desk(&format!("int main(void) {{\n{body}}}"));
            let report = desk.check(&["a.c", how, "--json"]).json();
            let violations = report["violations"].as_array().unwrap();
            assert_eq!(violations.len(), 300);
            for (violation, place) in violations.iter().zip(0..) {
                let inputs = whole_inputs(&report, violation);
                let is_hit = |it: u32| inputs.get(&format!("{before}{}{after}", it + first)) == Some(&it.to_string());
                assert!(is_hit(place) || place == 0, "{violation}");
                assert!(how == "--keep-going" || !(0..place).any(is_hit), "{violation}");
            }
            let short = Vec::from_iter(violations.iter().filter(|it| it["lists_only_changes"] == true));
            assert!(short.len() > 50 && short.iter().all(|it| it["inputs"].as_array().unwrap().len() == 1));
            assert!(desk.check(&["a.c", how]).stdout.contains("note: The common inputs"));
        }
    }
}

#[test]
fn a_failure_that_reads_more_than_the_run_that_passes_lists_all_its_inputs() {
    let line = |it| format!("x = nondet_unsigned(); if (x == {it}) more = nondet_int(); assert(x != {it});\n");
    let source = format!("int main(void) {{\nunsigned x; int more;\n{}}}", String::from_iter((1..=260).map(line)));
    let report = desk(&source).check(&["a.c", "--all", "--json"]).json();
    let violations = report["violations"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(violations.iter().map(|it| it["inputs"].as_array().unwrap().len())),
        Vec::from_iter(2..262)
    );
}

#[test]
fn two_ways_to_one_checksum_are_proved_equal_by_merging_gates_and_a_rare_difference_is_still_found() {
    let source = include_str!("../../bench/two-checksums.c").replace("#include \"harness.h\"", "");
    let proved = measured(&source, 8, Unwind::Times(8)).0;
    assert_eq!((proved.verdict, proved.decided_by.unwrap().tactic), (Verdict::Safe, Some(Tactic::Merge)));
    let faulty = source.replace("crc ^= byte;", "crc ^= byte + (crc == 0x1234abcd);");
    assert_eq!(measured(&faulty, 5, Unwind::Times(8)).0.verdict, Verdict::Unsafe);
}

#[test]
fn an_order_with_many_lemmas_is_stated_only_for_a_question_that_needs_it() {
    let rules = |source: &str, size| {
        let report = measured(source, size, Unwind::Times(size)).0;
        assert_eq!(report.verdict, Verdict::Safe);
        report.decided_by.unwrap().rules
    };
    let sort = "int main(void) {
      int a[N], swaps = 0;
      for (int i = 0; i < N; i++) a[i] = nondet_int();
      for (int i = 0; i < N; i++)
        for (int j = 1; j < N; j++)
          if (a[j - 1] > a[j]) { int held = a[j]; a[j] = a[j - 1]; a[j - 1] = held; swaps |= 1 << j; }
      assert(swaps % 2 == 0 && swaps != 1 << N);
    }";
    assert!(rules(sort, 10).is_empty());
    let search = include_str!("../../bench/binary-search.c").replace("#include \"harness.h\"", "");
    assert_eq!(rules(&search, 16), ["order-alone"]);
}

#[test]
fn rounds_that_the_assumptions_rule_out_are_not_encoded() {
    let source = include_str!("../../bench/short-input.c").replace("#include \"harness.h\"", "");
    let [at_4, at_40] = [4, 40].map(|unwind| measured(&source, 3, Unwind::Times(unwind)).0);
    assert_eq!((at_40.verdict, at_40.stats.terms), (Verdict::Safe, at_4.stats.terms));
}

#[test]
fn what_will_not_fit_is_refused_early_with_the_loop_that_costs_most() {
    let program = |statement| {
        format!(
            "int main(void) {{\n  unsigned long x = nondet_int();\n  for (int i = 0; i < 50; i++) x += i;\n  \
             for (int i = 0; i < N; i++) {statement};\n  assert(x != 5);\n}}"
        )
    };
    let line = HARNESS.lines().count() + 4;
    for (statement, size, limit) in [("x = x * x ^ x >> 7", 20_000, "gates"), ("x ^= x >> 1 ^ i", 100_000_000, "terms")]
    {
        let (report, meter) = measured(&program(statement), size, Unwind::Times(size));
        let ending = format!("{limit}, and the loop at line {line} costs most; lower the bound");
        assert!(report.reason.as_ref().unwrap().ends_with(&ending), "{}", report.summary);
        assert!(meter.terms.get().max(meter.gates.get()) < 1_200_000);
        assert_eq!(report.location.unwrap().line, line as u32);
    }
}

#[test]
fn a_dear_loop_inside_several_others_is_refused_before_those_go_round() {
    let nest = |rounds: u32| {
        let around = ["a", "b", "c", "d"].map(|it| format!("for (int {it} = 0; {it} < {rounds}; {it}++)")).join(" ");
        let inner = "for (int i = 0; i < N; i++) x ^= x >> 1 ^ i;";
        let source = format!("int main(void) {{ unsigned long x = nondet_int(); {around} {inner} }}");
        measured(&source, 250_000, Unwind::Times(250_000))
    };
    let (refused, meter) = nest(3);
    assert!(refused.summary.contains("costs most"), "{}", refused.summary);
    assert!(meter.terms.get() < 1_200_000);
    let (fitting, meter) = nest(1);
    assert_eq!(fitting.verdict, Verdict::Safe);
    assert!(meter.terms.get() > 1_200_000, "it has to outlast the first forecast");
}

#[test]
fn the_least_bound_is_found_for_little_more_than_its_own_round() {
    let programs = [
        ("int main(void) { unsigned sum = 0; for (int i = 0; i < N; i++) sum += nondet_int() & 1; }", 9000, 9000),
        ("int main(void) { for (int i = 0;; i++) assert(i != N); }", 9000, 9000),
        ("int main(void) { for (int i = 0; nondet_int(); i++) assert(i != N || nondet_int()); }", 21, 21),
        ("int main(void) { for (unsigned n = nondet_unsigned() >> N; n; n /= 2) {} }", 11, 21),
        ("int down(int n) { return n ? down(n - 1) : 0; }\nint main(void) { down(nondet_uchar() % N); }", 12, 11),
    ];
    for (source, size, least) in programs {
        let ((found, search), (given, round)) =
            (measured(source, size, Unwind::Auto), measured(source, size, Unwind::Times(least)));
        assert_eq!((found.unwind, found.verdict), (least, given.verdict), "{source}");
        assert_eq!(measured(source, size, Unwind::Times(least - 1)).0.verdict, Verdict::Bounded, "{source}");
        assert!(size < 1000 || search.polls.get() <= 3 * round.polls.get(), "{source}");
    }
}

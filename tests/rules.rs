//! `unspool rules`, and checks with chosen rules or the user's own.

use serde_json::Value;
use std::fs;
use std::process::Command;
use unspool_core::rules::Catalogue;

/// The exit status, and all that was printed. The files are `mine.rules` and `program.ll`.
fn unspool(arguments: &str, rules: &str, program: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.rules"), rules).unwrap();
    fs::write(folder.path().join("program.ll"), program).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    let output = command.args(arguments.split_whitespace()).current_dir(&folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Fails if the two instructions can differ.
fn report(options: &str, rules: &str, left: &str, right: &str) -> Value {
    let program = format!(
        "declare void @reach_error()
         define void @f(i32 %x, i32 %y) {{
           %left = {left}
           %right = {right}
           %same = icmp eq i32 %left, %right
           br i1 %same, label %good, label %bad
         bad:
           call void @reach_error()
           ret void
         good:
           ret void
         }}"
    );
    let (_, printed) = unspool(&format!("check program.ll --json --rule-file mine.rules {options}"), rules, &program);
    serde_json::from_str(&printed).unwrap_or(Value::String(printed))
}

#[test]
fn the_list_names_rules_groups_and_sources() {
    let (status, list) = unspool("rules list", "", "");
    assert_eq!(status, 0);
    for line in [
        "group sums\n  add-zero: add(x, 0) => x\n",
        "[A.8i-k, A.18h-k, A.8h (corrected)]",
        "group heap (lowerings, always on)",
    ] {
        assert!(list.contains(line), "{line}");
    }
}

#[test]
fn proving_tells_proved_refuted_and_unfinished_apart() {
    let hard = "rule r: mul(x, add(y, z)) => add(mul(x, y), mul(x, z))";
    for (options, rules, status, text) in [
        ("", "\u{feff}rule r: sub(x, x)\r\n  => 0\r\n", 0, "r: proved at widths 1-8, 32, 64\n"),
        ("", "rule r: shl(x, 0) => 0", 10, "r: refuted at widths 1-8, 32, 64\n    with x:8 = "),
        ("", "rule r: and(x:w, 255) => x if w <= 16", 10, "r: refuted at widths 9, 15, 16; proved at 1-8\n"),
        ("", "rule r: add(x, #c) => x if ult(#c, 0)", 12, "1 never applied in the cases tried: r\n"),
        ("--widths 2,32 --effort 500", hard, 0, "r: proved at width 2; not finished at 32\n"),
        ("--widths 32 --effort 500", hard, 12, "1 proved at no width: r\n"),
        ("", "\nrule r: add(x, 0) => y", 2, "mine.rules:2:22"),
        ("", "// nothing", 2, "has no rule"),
    ] {
        let outcome = unspool(&format!("rules prove mine.rules {options}"), rules, "");
        assert!(outcome.0 == status && outcome.1.contains(text), "{rules}: {outcome:?}");
    }
}

#[test]
fn the_built_in_rules_are_proved() {
    let (status, printed) = unspool("rules prove --widths 1,2,3,4", "", "");
    assert!(status == 0 && !printed.contains("not finished"), "{printed}");
}

#[test]
fn a_wrong_rule_is_refused_unless_forced_and_then_marks_the_verdict() {
    let check = |options, rules| report(options, rules, "shl i32 %x, 0", "add i32 0, 0");
    let wrong = "rule wrong: shl(x, 0) => 0";
    assert!(check("", wrong).as_str().unwrap().contains("your rule `wrong` is wrong"));
    let (honest, forced) =
        (check("--rules all,-wrong --force-rules wrong", wrong), check("--force-rules wrong", wrong));
    assert!(honest["verdict"] == "unsafe" && honest["unsound"] == false, "{honest}");
    assert!(forced["verdict"] == "safe" && forced["unsound"] == true, "{forced}");
    assert!(forced["summary"].as_str().unwrap().starts_with("UNSOUND") && forced["warnings"][0]["kind"] == "unsound");
}

#[test]
fn a_rule_that_holds_only_for_bytes_is_not_applied_to_an_int() {
    let report = report("", "rule mask: and(x, 255) => x", "and i32 %x, 255", "add i32 %x, 0");
    assert!(report["verdict"] == "unsafe" && report["warnings"][0]["kind"] == "rule-not-applied", "{report}");
}

#[test]
fn the_groups_of_a_file_can_be_switched() {
    let rules = "rule idle: sub(x, x) => 0\ngroup wrong\nrule shift: shl(x, 0) // as printed\n => 0";
    assert_eq!(report("--rules all,-wrong,-own", rules, "shl i32 %x, 0", "add i32 0, 0")["verdict"], "unsafe");
}

#[test]
fn a_rule_that_loops_is_named() {
    let report = report("", "rule swap: or(x:32, y) => or(y, x)", "or i32 %x, %y", "add i32 %x, 0");
    assert!(report["verdict"] == "unknown" && report["reason"].as_str().unwrap().contains("loop under `swap`"));
}

#[test]
fn commuted_products_need_the_rule_that_orders_operands() {
    let check = |options| report(options, "", "mul i32 %x, %y", "mul i32 %y, %x");
    let (with, without) = (check(""), check("--rules all,-order-operands --timeout 2"));
    assert!(with["verdict"] == "safe" && with["stats"]["clauses"] == 0, "{with}");
    assert!(without["verdict"] == "unknown" && without["stats"]["clauses"] != 0, "{without}");
}

/// Section 6.3.4 of Merz's thesis, with a global in place of its allocation.
#[test]
fn the_worked_example_shrinks_to_one_overflow_test() {
    let program = "@cell = global i32 0
        define i1 @is_largest(i32 %n) {
          %next = add nsw i32 %n, 1
          %wrapped = icmp slt i32 %next, %n
          ret i1 %wrapped
        }
        define void @f(i32 %n) {
          %largest = call i1 @is_largest(i32 %n)
          %place = select i1 %largest, ptr null, ptr @cell
          store i32 1, ptr %place
          ret void
        }";
    let (_, formula) = unspool("check program.ll --emit formula", "", program);
    assert_eq!(formula, "input %n#0 : i32\na check fails if saddo(%n#0, 1)\n");
}

#[test]
fn the_pass_on_orders_has_a_switch() {
    let clauses = |rules: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
        let output = command.args(["check", "bench/maximum.c", "-DN=5", "--json", "--rules", rules]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["verdict"], "safe");
        report["stats"]["clauses"].as_u64().unwrap()
    };
    assert!(clauses("all") * 4 < clauses("all,-order-alone"));
}

#[test]
fn a_comment_inside_a_rule_ends_at_any_line_break() {
    for line_break in ["\n", "\r\n", "\r"] {
        let rules = Catalogue::read(&format!("rule r: sub(x, // itself{line_break}x) => 0 \"Why.\"")).unwrap();
        assert_eq!(rules.declarations(), "rule r: sub(x, x) => 0 \"Why.\"\n");
    }
}

#[test]
fn the_report_says_what_decided_and_no_switch_changes_the_verdict() {
    let ir = "declare void @assert(i1)\ndeclare void @assume(i1)\ndefine void @f(i4 %a, i4 %b, i4 %c) {\n\
              %low = icmp ule i4 %a, %b\n%high = icmp uge i4 %a, %b\n%equal = and i1 %low, %high\n\
              call void @assume(i1 %equal)\n%p = mul i4 %c, %a\n%q = mul i4 %c, %b\n%same = icmp eq i4 %p, %q\n\
              call void @assert(i1 %same)\nret void\n}\n";
    let decided = |switches: &str| {
        let mut options = unspool_core::Options::default();
        (options.rules, options.checks) = (switches.into(), "assertion".parse().unwrap());
        let report = unspool_core::check(ir, &options, &()).unwrap();
        assert_eq!(report.verdict, unspool_core::Verdict::Safe);
        report.decided_by.unwrap().to_string()
    };
    assert_eq!(decided("passes"), "the SAT solver, after `unknown-products`");
    assert_eq!(decided("none"), "the SAT solver");
}

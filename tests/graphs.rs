//! The drawings agree with the report, for each test program that fails under the default options.

#[path = "common/programs.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod programs;

use rayon::prelude::*;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use unspool_core::view::*;
use unspool_core::{Options, Report, Target};

fn ask<R: Request>(session: &mut Session, request: R) -> R::Answer {
    request.answer(session, &()).expect("a check has been made")
}

fn calls_agree(session: &mut Session, report: &Report, name: &str) {
    let request = CallGraph { trace: Trace::default(), columns: 100, unfolded: Vec::new(), whole: false };
    let tree = ask(session, request.clone());
    assert_eq!(tree.calls, report.stats.contexts, "{name}");
    let failing = Vec::from_iter(tree.graph.dot.lines().filter(|line| line.contains("class=failure")));
    assert!(failing.len() == 1 && failing[0].contains(report.violations[0].kind.title()), "{name}: {failing:?}");
    assert!(!failing[0].contains("later:"), "{name}: {failing:?}");

    // Written out, the same inputs number their scopes in another way.
    let trace = ask(session, PinTrace(Trace::default()));
    assert_eq!(ask(session, CallGraph { trace, ..request.clone() }), tree, "{name}");

    let whole = ask(session, CallGraph { whole: true, ..request.clone() });
    assert!(whole.is_full || whole.drawn == whole.calls && whole.graph.folds.is_empty(), "{name}");
    for key in tree.graph.folds.iter().map(|&fold| tree.graph.keys[fold as usize]) {
        let opened = ask(session, CallGraph { unfolded: vec![key], ..request.clone() }).graph;
        assert!(opened.nodes.iter().any(|node| node.context == Some(key)), "{name}");
    }
}

fn terms_agree(session: &mut Session, summary: &Summary, name: &str) {
    for form in [Form::Encoded, Form::Rewritten] {
        let request = FormulaGraph { form, trace: Trace::default(), around: vec![], unfolded: vec![], whole: false };
        let drawing = ask(session, request);
        assert!(form == Form::Rewritten || drawing.terms == summary.encoded_terms, "{name}");
        let keys = std::collections::BTreeSet::from_iter(&drawing.graph.keys);
        assert_eq!(keys.len(), drawing.graph.nodes.len(), "{name}: a term is drawn twice");
    }
    let reads = ask(session, ReadRows { rows: 0..usize::MAX }).rows;
    assert!(reads.len() == summary.reads && reads.iter().all(|read| !read.text.is_empty()), "{name}");
}

#[test]
fn the_drawings_of_failing_programs_agree_with_their_reports() {
    let checked = AtomicUsize::new(0);
    programs::files().into_par_iter().filter(|file| file.extension().is_some_and(|it| it == "c")).for_each(|file| {
        let source = std::fs::read_to_string(&file).unwrap();
        if !programs::runs(&source).iter().any(|options| options.trim().is_empty()) {
            return;
        }
        let output = Command::new(env!("CARGO_BIN_EXE_unspool")).arg("check").arg(&file).arg("--emit=ir").output();
        let ir = String::from_utf8(output.unwrap().stdout).unwrap();
        let failing = programs::expectations(&source).into_iter().filter(|it| it.verdict == "unsafe");
        for expected in failing.filter(|it| it.options.trim().is_empty() && it.compared_with().is_none()) {
            let (name, mut options) = (format!("{} in {}", expected.function, file.display()), Options::default());
            options.entry = Some(expected.function);
            let (sources, target, session) = (vec![source.clone()], Target::default(), &mut Session::default());
            let summary = ask(session, Check { ir: ir.clone(), sources, options, target, solve: true });
            let summary = summary.unwrap_or_else(|error| panic!("{name}: {error}"));
            calls_agree(session, &summary.report, &name);
            terms_agree(session, &summary, &name);
            checked.fetch_add(1, Ordering::Relaxed);
        }
    });
    let checked = checked.into_inner();
    assert!(checked > 100, "only {checked} programs");
}

//! The formula has values and names as C has them, and explains the rest.

use crate::stages::{Stages, bound, emit};
use unspool_core::view::*;

const PROGRAM: &str = "#include <assert.h>
#include <stdlib.h>
struct cell { int low; unsigned high; };
unsigned total;
unsigned pick(int c) {
  if (c > 3) return 4000000000u;
  return 7;
}
void check(unsigned u,
           int a) {
  int table[4] = {1, 2, 3, 4};
  struct cell *cell = malloc(2 * sizeof *cell);
  if (!cell) return;
  cell[a & 1].high = 4000000001u;
  cell[0].low = -5;
  if (u == 4000000002u)
    total = 4000000003u;
  u--;
  double d = a > 0 ? 1.5 : 2.5;
  assert(table[u % 4] != -a && total != 4000000004u);
  assert(pick(a) != u || cell[1].high == 4000000005u || d < u || \"abc\"[u & 1] == 'x');
  assert(*(a ? table : NULL) == 1);
}
";

fn stages(optimise: &str) -> Stages {
    let mut options = bound(2);
    options.entry = Some("check".into());
    Stages::new("c", PROGRAM, optimise, options, true)
}

#[track_caller]
fn assert_has(listing: &str, parts: &[&str]) {
    for part in parts {
        assert!(listing.contains(part), "`{part}` is not in\n{listing}");
    }
}

#[test]
fn constants_read_as_their_types() {
    let stages = &mut stages("-O0");
    let encoded = stages.listing(Form::Encoded, Syntax::C);
    assert_has(&encoded, &["? 4000000000 : 7", ", 4000000001)", ", -5)", "u#0 == 4000000002", "&total, 4000000003)"]);
    assert_has(&encoded, &["!= 4000000004", "== 4000000005", "u#1 = u#0 - 1", "? 1.5 : 2.5"]);
    for form in [Form::Encoded, Form::Rewritten] {
        for syntax in [Syntax::C, Syntax::Ilr] {
            let listing = stages.listing(form, syntax);
            assert!(listing.contains("4000000005") && !listing.contains("-29496"), "{listing}");
        }
    }
}

#[test]
fn things_go_by_their_names_in_the_source() {
    let encoded = stages("-O0").listing(Form::Encoded, Syntax::C);
    assert_has(&encoded, &["u#0 : unsigned int, 32 bits  // line 9", "a#0 : int, 32 bits  // line 10"]);
    assert_has(
        &encoded,
        &["pick.result#0 = ", "declare(empty, table, 16)", ", block1, 16)", "advance(\"abc\", ", "NULL"],
    );
    assert_eq!(encoded.matches("malloc(").count(), 1, "{encoded}");
    for optimise in ["-O0", "-O1"] {
        let stages = &mut stages(optimise);
        for form in [Form::Encoded, Form::Rewritten] {
            let listing = stages.listing(form, Syntax::C).replace(" %u ", "").replace(" % ", "");
            assert!(!["%", "IR line", "pointer("].iter().any(|it| listing.contains(it)), "{listing}");
        }
    }
}

#[test]
fn what_the_compiler_makes_up_has_the_line_of_its_use() {
    let source = "void assert(_Bool); struct big { long a[4]; } nondet_big(void);
        void f(_Bool early) {
            assert(nondet_big().a[1] != early);
        }";
    let listing = Stages::of_c(source).listing(Form::Encoded, Syntax::C);
    assert!(
        listing.contains("temporary") && listing.lines().all(|row| row.ends_with("line 2") || row.ends_with("line 3")),
        "{listing}"
    );
}

#[test]
fn a_negation_is_no_subtraction() {
    let source = "int f(void) { int least = -2147483647 - 1; return -least; }";
    assert_has(&Stages::of_c(source).listing(Form::Encoded, Syntax::C), &["snego(-2147483648)"]);
    let source = "void assert(_Bool); void f(int a) { int five = -5; assert(-five != -a); }";
    assert_has(&Stages::of_c(source).listing(Form::Encoded, Syntax::C), &["-(-5) != -a#0", "snego(a#0)"]);
}

#[test]
fn every_operator_on_view_is_explained_in_the_page_and_the_manual() {
    let (stages, manual) = (&mut stages("-O0"), include_str!("../../docs/formula.md"));
    for form in [Form::Encoded, Form::Rewritten] {
        for syntax in [Syntax::C, Syntax::Ilr] {
            let (legend, listing) = (stages.ask(Legend { form, syntax }), stages.listing(form, syntax));
            for call in listing.split_inclusive('(').filter_map(|text| text.strip_suffix('(')) {
                let call = if call.ends_with('>') { &call[..call.rfind('<').unwrap()] } else { call };
                let name = call.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap();
                assert!(name.is_empty() || legend.iter().any(|it| it.name == name), "`{name}` is not in {legend:?}");
            }
            for Explained { name, .. } in legend {
                assert!(["`", "(", "<"].iter().any(|end| manual.contains(&format!("`{name}{end}"))), "`{name}`");
            }
        }
    }
    let legend = stages.ask(Legend { form: Form::Encoded, syntax: Syntax::C });
    assert!(["create", "advance", "validaccess", "%u"].iter().all(|name| legend.iter().any(|it| it.name == *name)));
}

#[test]
fn the_printed_formula_has_the_names_and_signs_of_the_inputs() {
    let source = "void assert(_Bool); unsigned nondet_unsigned(void);
        void f(unsigned limit) { unsigned n = nondet_unsigned(); assert(n != 4000000000u || limit != 4000000001u); }";
    let formula = emit(source, &["--emit=formula"]);
    assert_has(&formula, &["input limit#0 : i32", "input n#0 : i32", "(n#0, 4000000000)", "(limit#0, 4000000001)"]);
}

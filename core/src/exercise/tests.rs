use super::*;
use crate::link::Variant;

const STARTER: &str = "int limit = 4;\nvoid f(void) {\n// begin answer\n\n// end answer\n}\n";

fn exercise() -> Exercise {
    let variant = Variant { goal: "Catches 5".into(), find: "= 4".into(), replace: "= 5".into() };
    let forbid = ["assume", "for", "<<", "popcount"].map(String::from).into();
    Exercise { starter: STARTER.into(), variants: vec![variant], forbid, ..Exercise::default() }
}

fn given(source: &str) -> Answer {
    Answer { source: source.into(), ..Answer::default() }
}

fn answer(text: &str) -> String {
    exercise().answered_with(&[text.into()]).source
}

#[test]
fn a_variant_changes_the_locked_lines_and_not_the_answer() {
    let answer = answer("int mine = 4;");
    for line_end in ["\n", "\r\n", "\r"] {
        let goals = exercise().trials(&given(&answer.replace('\n', line_end))).unwrap().goals;
        assert_eq!(goals[0].source, answer);
        assert_eq!(goals[1].source, answer.replace("limit = 4", "limit = 5"));
    }
}

#[test]
fn a_forbidden_word_is_not_found_in_a_name_a_comment_or_a_literal() {
    for text in ["int before, assume;", "/* for */ // for", r#"char *s = "\" for // <<", c = '"';"#, "a < b;"] {
        assert!(exercise().trials(&given(&answer(text))).is_ok(), "{text}");
    }
}

#[test]
fn answers_that_go_round_the_harness_are_not_admitted() {
    for (answer, why) in [
        (STARTER.replace('4', "3"), "locked lines have changed"),
        (answer("// end answer\n// begin answer"), "locked lines have changed"),
        (answer("  #define assert(x)"), "preprocessor"),
        (answer("/**/ %:undef assert"), "preprocessor"),
        (answer("#include __FILE__"), "preprocessor"),
        (answer("#include </home/marks.h>"), "preprocessor"),
        (answer("#include <../marks.h>"), "preprocessor"),
        (answer("\u{1c}other.c\nint x;"), "locked lines have changed"),
        (answer(r#"_Pragma("pop_macro(\"assert\")")"#), "preprocessor"),
        (answer(r#"R"(" /* )"; /**/"#), "raw string"),
        (answer("/* fine */ /* open"), "runs on"),
        (answer("fo\\\nr (;;);"), "runs on"),
        (answer("%> void g(void) {"), "closes the function"),
        (answer("__judge_through1 = 1;"), "belongs to the judge"),
        (answer(r#""//"; for (;;);"#), "without `for`"),
        (answer("x <<= 1;"), "without `<<`"),
        (answer("__builtin_popcountl(x);"), "without `popcount`"),
    ] {
        assert!(exercise().trials(&given(&answer)).unwrap_err().contains(why), "{answer}");
    }
}

#[test]
fn an_author_is_told_what_is_missing() {
    let with = |starter: &str| Exercise { starter: starter.into(), ..exercise() }.validate().unwrap_err();
    assert!(with("int limit = 4;").contains("begin answer"));
    assert!(with("int limit = 4;\n// begin answer\n").contains("end answer"));
    assert!(with(&STARTER.replace("= 4", "= 6")).contains("occur once"));
    let claiming = |claim| Exercise { claims: vec![claim], ..exercise() }.validate().unwrap_err();
    assert!(claiming(Claim::default()).contains("no expression"));
    assert!(claiming(Claim { find: "g(".into(), kind: ClaimKind::Caught, ..Claim::default() }).contains("`g(`"));
}

#[test]
fn the_answer_to_a_pair_must_stand_for_the_first_function() {
    let starter = "define i8 @src(i8 %x) {\n%r = mul i8 %x, 4\nret i8 %r\n}\ndefine i8 @tgt(i8 %x) {\n\
                   ; begin answer\n\n; end answer\nret i8 %r\n}\n";
    let exercise = Exercise { starter: starter.into(), forbid: vec!["mul".into()], ..Exercise::default() };
    let judge = |answer: &str| {
        let Trials { conduct, goals } = exercise.trials(&exercise.answered_with(&[answer.into()]))?;
        let run = |trial: Trial| Judge { ir: trial.source.clone(), trial, is_formula: false }.run(&());
        [conduct].into_iter().chain(goals).try_for_each(run).map_err(|miss| miss.reason)
    };
    assert_eq!(judge("%r = shl i8 %x, 2"), Ok(()));
    for (answer, why) in [
        ("%r = mul i8 %x, 4", "without `mul`"),
        ("%r = shl nsw i8 %x, 2", "Mismatch"),
        ("ret i8 0\n}\ndefine i8 @main() {\n%r = add i8 0, 0", "Mismatch"),
    ] {
        assert!(judge(answer).unwrap_err().contains(why), "{answer}");
    }
}

#[test]
fn annotations_may_not_change_the_program() {
    let exercise = Exercise { starter: STARTER.into(), asks: Asks::Annotations, ..Exercise::default() };
    let admits = |text: &str| exercise.trials(&given(&answer(&text.replace('@', "__CPROVER_")))).is_ok();
    for text in
        ["", "@loop_invariant(a <= b && c != (long)(d - 1)) @decreases(a, b)", "@ensures(a == @old(a) ==> b >= 0)"]
    {
        assert!(admits(text), "{text}");
    }
    for text in ["{ n = 0; } if (0)", "@requires(1) if (0)", "@requires(a", "@requires(1) (2)"] {
        assert!(!admits(text), "{text}");
    }
    for effect in ["a = 1", "a += 1", "a <<= 1", "a++", "--a", "f(a)", "(f)(a)", "t[0]()", "({ 1; })", "@assume(0)"] {
        assert!(!admits(&format!("@loop_invariant(({effect}, 1))")), "{effect}");
    }
}

#[test]
fn each_file_has_its_own_answers_and_a_variant_may_be_in_any() {
    let file = |name: &str, source: &str| crate::link::File { name: name.into(), source: source.into() };
    let files = vec![file("locked.h", "int limit = 4;"), file("open.c", "\n// begin answer\n\n// end answer\n")];
    let exercise = Exercise { starter: STARTER.replace("= 4", "= 3"), files, ..exercise() };
    let mut answer = exercise.answered_with(&["one;".into(), "two;\nthree;".into()]);
    let goals = exercise.trials(&answer).unwrap().goals;
    assert_eq!(goals[1].files, [file("locked.h", "int limit = 5;\n"), answer.files[1].clone()]);
    assert_eq!(
        Vec::from_iter(goals[0].answer_lines.iter().map(|it| (it.0.index(), it.1.clone()))),
        [(0, 4..5), (2, 3..5)]
    );
    answer.files[0].source += "int more;";
    assert!(exercise.trials(&answer).unwrap_err().contains("locked lines"));
}

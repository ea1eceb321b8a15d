use super::*;
use crate::options::{Options, Unwind};

fn sample() -> Link {
    let options = Options { unwind: Unwind::Times(3), rules: "all,-add-zero".into(), ..Options::default() };
    Link { options: Settings::of(&options), ..Link::new("größe.c", "// Größe ≤ 4 🙂\nint main(void) {}\n") }
}

fn settings(json: &str) -> Settings {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_link_unpacks_to_what_was_packed() {
    let fragment = sample().pack().unwrap();
    assert_eq!(Link::unpack(&fragment), Ok(sample()));
    assert_eq!(Link::unpack(&format!("{fragment}).")), Ok(sample()));
}

#[test]
fn only_a_link_with_several_files_needs_format_3() {
    let project =
        Link { files: vec![File { name: "parts/stack.h".into(), source: "int pop(void);".into() }], ..sample() };
    let fragment = project.pack().unwrap();
    assert!(fragment.starts_with("v3/") && sample().pack().unwrap().starts_with("v2/"));
    assert_eq!(Link::unpack(&fragment), Ok(project));
}

#[test]
fn a_link_cut_anywhere_is_refused() {
    let fragment = sample().pack().unwrap();
    for length in "v2/".len()..fragment.len() {
        assert_eq!(Link::unpack(&fragment[..length]), Err(LinkError::Damaged), "cut at {length}");
    }
}

#[test]
fn a_changed_character_never_gives_another_program() {
    let fragment = sample().pack().unwrap();
    for (place, other) in (0..fragment.len()).flat_map(|place| ["A", "z", "_", "é"].map(|other| (place, other))) {
        let changed = [&fragment[..place], other, &fragment[place + 1..]].concat();
        assert!(Link::unpack(&changed).ok().is_none_or(|link| link == sample()), "{changed}");
    }
}

#[test]
fn other_formats_are_told_apart() {
    assert_eq!(Link::unpack("v5/anything"), Err(LinkError::Newer(5)));
    assert_eq!(Link::unpack("very/odd"), Err(LinkError::Foreign));
    assert_eq!(Link::unpack(&wrap(2, b"[1]")), Err(LinkError::Damaged));
    let nested = format!(r#"{{"file":"a.c","source":"","view":{{"tab":{}"#, "[".repeat(100_000));
    assert_eq!(Link::unpack(&wrap(2, nested.as_bytes())), Err(LinkError::Damaged));
}

#[test]
fn the_size_limit_is_the_same_both_ways() {
    let overhead = serde_json::to_vec(&Link::new("a.c", "")).unwrap().len();
    let largest = Link::new("a.c", " ".repeat(MAX_BYTES - overhead));
    assert_eq!(Link::unpack(&largest.pack().unwrap()).as_ref(), Ok(&largest));
    let larger = Link::new("ab.c", largest.source);
    assert_eq!(larger.pack(), Err(LinkError::TooLarge));
    assert_eq!(Link::unpack(&wrap(2, &serde_json::to_vec(&larger).unwrap())), Err(LinkError::TooLarge));
}

#[test]
fn only_what_differs_from_the_default_is_stored() {
    assert_eq!(sample().options, settings(r#"{"unwind": 3, "rules": "all,-add-zero"}"#));
}

#[test]
fn settings_of_a_later_release_are_named_and_the_rest_apply() {
    let (options, ignored) = settings(r#"{"unwind": 3, "telepathy": true, "poison": "mild"}"#).read::<Options>();
    assert_eq!(options, Options { unwind: Unwind::Times(3), ..Options::default() });
    assert_eq!(ignored, ["poison", "telepathy"]);
}

fn from_format_1(json: &str) -> Link {
    Link::unpack(&wrap(1, json.as_bytes())).unwrap()
}

fn options_from_format_1(options: &str) -> Settings {
    from_format_1(&format!(r#"{{"file": "a.c", "source": "", "options": {options}}}"#)).options
}

#[test]
fn format_1_keeps_its_defaults_and_what_it_did_not_understand() {
    for (old, new) in [
        (r#"{"unwind": 3}"#, r#"{"unwind": 3, "malloc-succeeds": true, "stub": ["all"]}"#),
        (r#"{"malloc-may-fail": false}"#, r#"{"malloc-succeeds": true, "stub": ["all"]}"#),
        (r#"{"malloc-may-fail": true}"#, r#"{"stub": ["all"]}"#),
        (r#"{"malloc-may-fail": true, "checks": "luck"}"#, r#"{"checks": "luck", "stub": ["all"]}"#),
    ] {
        assert_eq!(options_from_format_1(old), settings(new));
    }
}

#[test]
fn a_list_of_checks_gains_the_new_ones_unless_it_is_narrow() {
    let spelled = |but: &str| {
        let old = "assertion,signed-overflow,division-by-zero,shift,poison,invalid-access,invalid-free,overlap";
        format!("{old},float-conversion,unreachable,{but}")
    };
    for (old, new) in [
        (&*spelled("memory-leak"), "default,memory-leak"),
        (&spelled("-shift,-signed-overflow"), "-shift,-signed-overflow"),
        (&spelled("-assertion"), "-assertion,-abort"),
        (&spelled("-invalid-access"), "-invalid-access,-stack-overflow"),
        ("all", "all"),
        ("assertion,invalid-access", "assertion,invalid-access"),
        ("none", "none"),
    ] {
        let options = options_from_format_1(&format!(r#"{{"checks": "{old}"}}"#)).read::<Options>().0;
        assert_eq!(options.checks, new.parse().unwrap(), "{old}");
    }
}

#[test]
fn an_exercise_is_carried_over_too_and_nothing_twice() {
    let compile = r#""compile": {"target": "i386", "optimise": 1}"#;
    let link = from_format_1(&format!(r#"{{"file": "a.ll", "source": "", {compile}, "exercise": {{{compile}}}}}"#));
    let exercise = link.exercise.as_ref().unwrap();
    assert!(link.carried_over && exercise.carried_over);
    assert_eq!((&exercise.options, &exercise.compile), (&link.options, &settings(r#"{"optimise": 1}"#)));
    assert_eq!(link.compile, exercise.compile);
    let changed = Link { options: Settings::default(), ..link };
    assert_eq!(Link::unpack(&changed.pack().unwrap()), Ok(changed));
}

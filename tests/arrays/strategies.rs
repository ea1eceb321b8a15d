//! Every memory strategy against every other, on accesses of mixed sizes at unknown offsets.

use crate::{pick, probe, seeds};
use fastrand::Rng;
use unspool_core::{Memory, Options, Ranges, Unwind, Verdict};

const GLOBALS: &str = "union bytes { unsigned char c[16]; unsigned short h[8]; unsigned w[4]; };
union bytes u = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
";

/// Each strategy, and each switch at least once.
pub fn all() -> Vec<(String, Options)> {
    use Memory::*;
    let listed = [(Seam, ""), (Seam, "maps"), (Seam, "intervals"), (Seam, "instantiate"), (Seam, "rules")]
        .into_iter()
        .chain([(Fas, ""), (Fas, "maps"), (Fas, "bases"), (Fas, "intervals"), (Fas, "rules"), (Fas, "instantiate")])
        .chain([(List, ""), (List, "bases"), (List, "rules")]);
    let describe = |(memory, change): (Memory, &str)| {
        let mut options = Options::default();
        options.memory = memory;
        options.no_store_maps = change == "maps";
        options.no_base_normalisation = change == "bases";
        options.no_intervals = change == "intervals";
        options.ranges = if change == "instantiate" { Ranges::Instantiate } else { Ranges::Eager };
        options.rules = if change == "rules" { "none" } else { "all" }.into();
        (format!("{memory} {change}"), options)
    };
    listed.map(describe).collect()
}

/// `i` and `j` are at most 2.
fn place(random: &mut Rng) -> String {
    let object = pick(random, &["u.", "u.", "v.", "v.", "p->", "table[j & 1]->"]);
    let index = pick(random, &["0", "1", "3", "i", "i + 1", "j", "3 - j"]);
    match random.u8(..7) {
        0 => format!("*(unsigned short *)&{object}c[{index}]"),
        1 => format!("{object}c[4 + {index}]"),
        _ => format!("{object}{}[{index}]", pick(random, &["c", "h", "w", "w"])),
    }
}

fn statement(random: &mut Rng) -> String {
    let length = pick(random, &["0", "3", "4", "i", "2 * j", "4 * i"]);
    let mut bytes =
        || format!("{}c + {}", pick(random, &["u.", "v.", "p->"]), pick(random, &["0", "1", "4", "i", "4 * j"]));
    let (to, from) = (bytes(), bytes());
    let condition = pick(random, &["i > 0", "i == 1", "j < 2", "j != 0", "i < j", "i >= 1 && j <= 1"]);
    match random.u8(..12) {
        0 => format!("if ({condition}) {{ {} }} else {{ {} }}", statement(random), statement(random)),
        1 => format!("if ({condition}) sum += {};", place(random)),
        2 => format!("memset({to}, {}, {length});", random.u8(..)),
        3 => format!("memmove({to}, {from}, {length});"),
        4 => format!("{} = {condition} ? &u : &v;", pick(random, &["p", "table[i & 1]"])),
        5 | 6 => format!("{} = {};", place(random), place(random)),
        _ => format!("{} = {}u;", place(random), random.u32(..)),
    }
}

fn body(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut text =
        format!("  // seed {seed}\n  union bytes v = {{0}}, *p = &v, *table[2] = {{&u, &v}};\n  unsigned sum = 0;\n");
    for name in ["i", "j"] {
        // The first pins the value in a way that no strategy sees through.
        let form = pick(random, &["(# * 3 & 7) == (@ * 3 & 7)", "(# * 3 & 7) == (@ * 3 & 7)", "# >= @"]);
        let pinned = form.replace('#', name).replace('@', &random.u8(..3).to_string());
        text += &format!(
            "  unsigned {name} = nondet_int(); __VERIFIER_assume({name} <= 2); __VERIFIER_assume({pinned});\n"
        );
    }
    (0..random.u8(3..10)).for_each(|_| text += &format!("  {}\n", statement(random)));
    format!("{text}  OBSERVE(sum + {} + 3u * {} + 5u * {})\n", place(random), place(random), place(random))
}

#[test]
fn no_two_strategies_disagree_on_a_program() {
    let bodies: Vec<String> = seeds(0..25).map(body).collect();
    let mut strategies = all();
    for (name, mut options) in [0, 5].map(|position| strategies[position].clone()) {
        (options.ranges, options.unwind) = (Ranges::Loops, Unwind::Times(16));
        strategies.push((name + "loops", options));
    }
    let mut constant = 0;
    probe::each(GLOBALS, &bodies, |probe| {
        let value = probe.some_value(&Options::default());
        let expected = probe.always(value, &Options::default());
        assert!(matches!(expected, Verdict::Safe | Verdict::Unsafe), "{expected}\n{}", probe.source);
        constant += usize::from(expected == Verdict::Safe);
        for (name, options) in &strategies {
            assert_eq!(probe.always(value, options), expected, "{name}\n{}", probe.source);
            assert_eq!(probe.never(value, options), Verdict::Unsafe, "{name}\n{}", probe.source);
        }
    });
    assert!(constant > bodies.len() / 3, "only {constant} programs have one outcome");
}

//! The witness index against unrolling, on arrays small enough to unroll.

use crate::{pick, probe, seeds};
use fastrand::Rng;
use unspool_core::{CheckKind, Options, Unwind, Verdict};

const GLOBALS: &str = "int a[6], b[6], g, m[4][4];
struct { int n, cells[6]; } s;
void put(int *cells, int at, int value) { cells[at] = value; }
void bump(void) { g++; }
void clear(int *cells, int count) { for (int k = 0; k < count; k++) cells[k] = 0; }
";

/// `#` stands for the iterator.
const HEADS: &[&str] = &[
    "for (# = 0; # < 4; #++)",
    "for (# = 0; # < 4; #++)",
    "for (# = 0; # < 4; #++)",
    "for (# = 1; # <= 4; #++)",
    "for (# = 3; # >= 0; #--)",
    "for (# = 4; # --> 0;)",
    "for (# = 0; # != 4; ++#)",
    "for (# = 0; # < 5; # += 2)",
    "for (# = 4; # > 0; # -= 3)",
    "for (# = x & 3; # < 3; #++)",
    "for (# = 0; # < 4 && a[#] != 2; #++)",
    "for (# = 0; # < 4; #++, y += 2)",
    "for (# = 0, p = b; # < 3; #++, p++)",
    "for (unsigned char # = 0; # < 4; #++)",
    "for (unsigned long # = 3; # < 4; #--)",
];

struct Generator {
    random: Rng,
    iterators: Vec<&'static str>,
}

impl Generator {
    fn iterator(&mut self) -> &'static str {
        if self.iterators.is_empty() {
            pick(&mut self.random, &["0", "1", "2", "3"])
        } else {
            pick(&mut self.random, &self.iterators)
        }
    }

    fn index(&mut self) -> String {
        let forms =
            ["#", "#", "#", "#", "#", "#", "# + 1", "4 - #", "2", "(x & 3)", "(b[#] & 3)", "# / 2", "# * 2 % 6"];
        pick(&mut self.random, &forms).replace('#', self.iterator())
    }

    fn place(&mut self) -> String {
        let forms =
            ["a[@]", "a[@]", "a[@]", "b[@]", "b[@]", "s.cells[@]", "m[# & 3][$ & 3]", "x", "y", "g", "s.n", "*p"];
        let form = pick(&mut self.random, &forms);
        form.replace('@', &self.index()).replace('#', self.iterator()).replace('$', self.iterator())
    }

    fn value(&mut self) -> String {
        match self.random.u8(..6) {
            0 | 1 => self.random.u8(..4).to_string(),
            2 => self.iterator().into(),
            3 => format!("{} + 1", self.place()),
            _ => self.place(),
        }
    }

    fn condition(&mut self) -> String {
        format!("{} {} {}", self.value(), pick(&mut self.random, &["==", "!=", "<", ">="]), self.value())
    }

    fn statement(&mut self) -> String {
        let in_loop = !self.iterators.is_empty();
        match self.random.u8(..28) {
            0..=3 => format!("if ({}) {}", self.condition(), self.statement()),
            4 if in_loop => format!("if ({}) {};", self.condition(), pick(&mut self.random, &["break", "continue"])),
            5 | 6 if self.iterators.len() < 2 => self.repeat(false),
            7 => format!("put({}, {}, {});", pick(&mut self.random, &["a", "b"]), self.index(), self.value()),
            8 => {
                pick(&mut self.random, &["bump();", "clear(a, 2);", "x++;", "y -= 3;", "x = nondet_int() & 1;"]).into()
            }
            9 => format!("{{ int t = {}; a[t] = {}; }}", self.index(), self.value()),
            10 => format!("memcpy(&a[{}], &b[{}], sizeof(int));", self.index(), self.index()),
            11 if self.random.u8(..3) == 0 => format!("assert({});", self.condition()),
            12 if self.random.u8(..3) == 0 => format!("__VERIFIER_assume({});", self.condition()),
            _ => format!("{} = {};", self.place(), self.value()),
        }
    }

    fn observation(&mut self) -> String {
        let seen = if self.random.u8(..6) == 0 { "i".into() } else { self.place() };
        format!("if ({} == {}) OBSERVE({seen})", self.iterator(), self.random.u8(..4))
    }

    fn repeat(&mut self, observe: bool) -> String {
        let iterator = ["i", "j"][self.iterators.len()];
        let head = pick(&mut self.random, HEADS).replace('#', iterator);
        self.iterators.push(iterator);
        let mut body: Vec<String> =
            (0..self.random.usize(usize::from(!observe)..4)).map(|_| self.statement()).collect();
        body.extend(observe.then(|| self.observation()));
        self.random.shuffle(&mut body);
        self.iterators.pop();
        format!("{head} {{ {} }}", body.join(" "))
    }

    fn body(seed: u64) -> String {
        let mut this = Self { random: Rng::with_seed(seed), iterators: Vec::new() };
        let mut text = format!("  // seed {seed}\n  int i = 0, j = 0, x = 1, y = 2, *p = a;\n");
        for _ in 0..this.random.u8(1..3) {
            text += &format!("  {}\n  {}\n", this.statement(), this.repeat(false));
        }
        let last = if this.random.bool() { this.repeat(true) } else { format!("OBSERVE({})", this.place()) };
        format!("{text}  {last}\n")
    }
}

#[test]
fn the_abstraction_never_contradicts_unrolling() {
    let bodies: Vec<String> = seeds(0..80).map(Generator::body).collect();
    let (mut count, mut failing, mut proved) = (0, 0, 0);
    probe::each(GLOBALS, &bodies, |probe| {
        count += 1;
        let mut unrolled = Options::default();
        unrolled.unwind = Unwind::Times(6);
        unrolled.checks = unrolled.checks.with(CheckKind::InvalidAccess, count % 3 != 0);
        let mut abstracted = unrolled.clone();
        abstracted.abstract_arrays = true;
        probe.assert_transformed_is_valid(&abstracted);
        let value = probe.some_value(&unrolled);
        for ask in [probe::Probe::never, probe::Probe::always] {
            let verdicts = [&unrolled, &abstracted].map(|options| ask(&probe, value, options));
            let contradict = verdicts.contains(&Verdict::Safe) && verdicts.contains(&Verdict::Unsafe);
            assert!(!contradict, "unrolled and abstracted: {verdicts:?}, observing {value} in\n{}", probe.source);
            failing += usize::from(verdicts[0] == Verdict::Unsafe);
            proved += usize::from(verdicts[1] == Verdict::Safe);
        }
    });
    println!("{count} programs: {failing} questions fail when unrolled, {proved} are proved by the abstraction");
    assert!(failing > count / 2 && proved > count / 5, "the programs are too easy or too hard");
}

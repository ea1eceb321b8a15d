//! Normal forms of written terms, and random terms under random subsets of the rules.

use super::language::{parse_rules, parse_term};
use super::{Definition, Rewriter, RuleSet, Timeline};
use crate::host::Host;
use crate::ilr::{Notation, Op, Sort, TermId, Terms, Word, evaluate, print};
use fastrand::Rng;
use std::cell::Cell;

fn rewriter(list: &str) -> Rewriter<()> {
    let mut rules = RuleSet::new([]);
    rules.switch(list).unwrap();
    Rewriter::new(rules, (), true)
}

fn show(terms: &Terms, term: TermId) -> String {
    print(terms, term, Notation::Ilr, |_, _| None).text
}

fn normal_form(list: &str, text: &str) -> String {
    let mut rewriter = rewriter(list);
    let term = parse_term(text, Some(32)).unwrap().build_term(&mut rewriter.terms).unwrap();
    let normal = rewriter.normalise(term, &()).unwrap();
    show(&rewriter.terms, normal)
}

#[test]
fn terms_reach_their_normal_forms() {
    let cases = include_str!("../../rules/normal-forms.txt").lines().filter_map(|line| line.split_once(" => "));
    let wrong =
        cases.map(|(term, expected)| (term, normal_form("all", term), expected)).filter(|case| case.1 != case.2);
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn one_rule_is_responsible_for_commuted_products() {
    let commuted = "eq(mul(a, b), mul(b, a))";
    assert_eq!(normal_form("all", commuted), "true");
    assert_eq!(normal_form("all,-order-operands", commuted), commuted);
}

#[test]
fn lists_switch_rules_and_groups() {
    let term = "add(mul(x, 1), 0)";
    for (list, expected) in
        [("none", term), ("add-zero", "mul(x, 1)"), ("-sums", "add(x, 0)"), ("none, products,sums", "x")]
    {
        assert_eq!(normal_form(list, term), expected, "{list}");
    }
    assert!(RuleSet::new([]).switch("all,-add-nothing").unwrap_err().contains("no rule or group `add-nothing`"));
}

#[test]
fn names_are_unique_and_every_rule_says_why() {
    let rules = RuleSet::new([]);
    let definitions: Vec<Definition> = rules.ids().map(|rule| rules.definition(rule)).collect();
    for (place, rule) in definitions.iter().enumerate() {
        assert!(rule.why().ends_with('.') && !rule.group().is_empty(), "{}", rule.name());
        assert!(definitions[..place].iter().all(|other| other.name() != rule.name()), "{}", rule.name());
        assert!(definitions.iter().all(|other| other.group() != rule.name()), "{}", rule.name());
    }
}

#[test]
fn selects_of_any_sort_are_simplified() {
    let mut rewriter = rewriter("all");
    let terms = &mut rewriter.terms;
    let [first, second] = ["m", "n"].map(|name| terms.variable(Sort::Contents, name));
    let condition = terms.variable(Sort::BOOL, "c");
    let inner = terms.make(Op::Select, &[TermId::FALSE, second, first]);
    let outer = terms.make(Op::Select, &[condition, first, inner]);
    assert_eq!(rewriter.normalise(outer, &()), Ok(first));
}

#[test]
fn testing_a_state_machine_stays_linear() {
    let mut rewriter = rewriter("all");
    let mut state = rewriter.terms.number(32, 0);
    for _ in 0..200 {
        let terms = &mut rewriter.terms;
        let next = (0..5).fold(state, |otherwise, from| {
            let (input, here, to) =
                (terms.variable(Sort::BOOL, "input"), terms.number(32, from), terms.number(32, (from + 1) % 5));
            let there = terms.make(Op::Eq, &[state, here]);
            let moves = terms.make(Op::And, &[there, input]);
            terms.make(Op::Select, &[moves, to, otherwise])
        });
        state = rewriter.normalise(next, &()).unwrap();
    }
    let terms = &rewriter.terms;
    assert!(terms.cone([state]).iter().all(|&term| terms[term].op != Op::Eq));
    assert!(terms.count() < 200 * 200, "{}", terms.count());
}

#[test]
fn errors_name_the_cause_and_the_place() {
    for (text, marked, message) in [
        ("add(x, 0) => x", "add", "expected a rule"),
        ("rule A.8h: not(x) => x", "A.8h", "small letters"),
        ("rule r: add(x, 0) -> x", "-", "expected `=>`"),
        ("rule r: plus(x, 0) => x", "plus", "not an operator"),
        ("rule r: add(x) => x", "add(x)", "two operands, not 1"),
        ("rule r: add(x, 0) => y", "y", "does not occur on the left"),
        ("rule r: x => x", "x", "must apply an operator"),
        ("rule r: add(x:8, y:16) => x", "y", "width 16, but width 8"),
        ("rule r: add(x, 1) => x + 1", "x + 1", "not a width"),
        ("rule r: not(x) => trunc(zext(x))", "zext(x)", "nothing gives this a width"),
        ("rule r: zext<8>(x:16) => 0", "zext<8>(x:16)", "do not fit together"),
        ("rule r: add(x, #c) => x if #c == 0", "#c", "compares widths"),
        ("rule r: not(x) => x \"why", "\"", "no closing"),
        ("rule r: not(x:0) => x", "0", "at least 1"),
        ("rule r: not(é) => x", "é", "expected a term"),
    ] {
        let error = parse_rules(text, "mine").unwrap_err();
        assert!(error.message.contains(message) && text[error.span.clone()] == *marked, "{text}: {error:?}");
    }
    assert!(parse_term(&"not(".repeat(100_000), None).unwrap_err().message.contains("deep"));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let rules =
        parse_rules("\u{feff}// mine\r\nrule r: add(x, 0) // left\r\n  => x\r\n  \"Two\r\n lines.\"\r\n", "mine")
            .unwrap();
    assert_eq!((&*rules[0].text, &*rules[0].why), ("add(x, 0) => x", "Two lines."));
}

#[test]
fn c_notation_keeps_the_structure() {
    for (text, expected) in [
        ("mul(add(a, b), sub(c, sub(0, d)))", "(a + b) * (c - -d)"),
        ("sub(sub(a, b), add(c, mul(a, -2)))", "a - b - (c + a * -2)"),
        ("or(and(ult(a, -1), p), not(eq(and(a, 7), shl(b, 1))))", "(a <u 4294967295 && p) || !((a & 7) == (b << 1))"),
        ("select(p, select(q, a, b), select(q, zext(c:8), 0))", "p ? (q ? a : b) : q ? zext<32>(c) : 0"),
    ] {
        let mut terms = Terms::default();
        let term = parse_term(text, Some(32)).unwrap().build_term(&mut terms).unwrap();
        assert_eq!(print(&terms, term, Notation::C, |_, _| None).text, expected);
    }
}

/// Makes terms out of few leaves and of earlier terms, so that rules with repeated variables match.
struct Generator {
    random: Rng,
    widths: [u32; 3],
    operators: Vec<Op>,
    made: Vec<TermId>,
}

impl Generator {
    fn new(seed: u64, terms: &mut Terms) -> Self {
        let mut random = Rng::with_seed(seed);
        let widths = random.choice([[1, 2, 3], [1, 2, 4], [1, 4, 8], [1, 8, 32], [1, 32, 64], [1, 64, 128]]).unwrap();
        let all = &Vec::from_iter(Op::all_that(|op| op.is_computable() && !op.is_float()));
        let mut operators: Vec<Op> = (0..random.usize(1..8)).map(|_| all[random.usize(..all.len())]).collect();
        let themes: [&[Op]; 5] = [
            &[Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Eq],
            &[Op::And, Op::Or, Op::Xor, Op::Not, Op::Ne],
            &[Op::Select, Op::Select, Op::Eq, Op::Add],
            &[Op::ZExt, Op::SExt, Op::Extract, Op::Concat, Op::Select],
            all,
        ];
        operators.extend(themes[random.usize(..themes.len())]);
        let variables = widths.iter().flat_map(|&width| ["x", "y"].map(|name| (width, name)));
        let made = variables.map(|(width, name)| terms.variable(Sort::bits(width), format!("{name}{width}"))).collect();
        Self { random, widths, operators, made }
    }

    fn value(&mut self, width: u32) -> Word {
        match self.random.u8(..8) {
            0 => Word::signed_min(width),
            1 => Word::signed_max(width),
            2 => Word::from_signed(width, self.random.i128(..)),
            _ => Word::from_signed(width, self.random.i8(-2..5)),
        }
    }

    fn term(&mut self, terms: &mut Terms, width: u32, depth: u32) -> TermId {
        if depth == 0 || self.random.u8(..6) == 0 {
            let known: Vec<TermId> = self.made.iter().copied().filter(|&term| terms.width(term) == width).collect();
            let reused = self.random.choice(known).filter(|_| self.random.u8(..3) > 0);
            return reused.unwrap_or_else(|| terms.constant(&self.value(width)));
        }
        let (op, other) =
            (self.operators[self.random.usize(..self.operators.len())], self.widths[self.random.usize(..3)]);
        let widths = match op {
            Op::Select => vec![1, width, width],
            Op::ZExt | Op::SExt => vec![other.min(width)],
            Op::Extract => vec![other.max(width)],
            Op::Concat if other < width => vec![width - other, other],
            _ if op.is_predicate() && width == 1 => vec![other, other],
            _ if op.is_predicate() || op == Op::Concat => return self.term(terms, width, depth - 1),
            _ => vec![width; op.arity()],
        };
        let operands: Vec<TermId> = widths.iter().map(|&width| self.term(terms, width, depth - 1)).collect();
        let term = match op {
            Op::ZExt | Op::SExt => terms.convert(op, width, operands[0]),
            Op::Extract => {
                terms.extract(operands[0], self.random.u32(..=widths[0] - width) * self.random.u32(..2), width)
            }
            _ => terms.make(op, &operands),
        };
        self.made.push(term);
        term
    }

    /// Two chains of the same terms, or with another in one place a near miss.
    fn shuffled_chains(&mut self, terms: &mut Terms) -> TermId {
        let [a, b, c, other] = [(); 4].map(|()| self.term(terms, self.widths[1], 1));
        let (op, last) = if self.random.bool() { (Op::And, b) } else { (Op::Or, [b, other][self.random.usize(..2)]) };
        let chains = [[a, b, c], [c, a, last]].map(|[first, second, third]| {
            let inner = terms.make(op, &[first, second]);
            terms.make(op, &[inner, third])
        });
        terms.make(Op::Eq, &chains)
    }

    /// The law of distribution, or with another term in one place a near miss.
    fn identity(&mut self, terms: &mut Terms) -> TermId {
        let [a, b, c, other] = [(); 4].map(|()| self.term(terms, self.widths[1], 1));
        let sum = terms.make(Op::Add, &[b, c]);
        let last = if self.random.bool() { c } else { other };
        let products = [[a, sum], [a, b], [last, a]].map(|factors| terms.make(Op::Mul, &factors));
        let expanded = terms.make(Op::Add, &products[1..]);
        terms.make(Op::Eq, &[products[0], expanded])
    }
}

#[test]
fn the_timeline_counts_the_formula_after_each_step() {
    for seed in 0..200 {
        let mut rewriter = rewriter("all");
        let mut generator = Generator::new(seed, &mut rewriter.terms);
        let roots: Vec<TermId> =
            (0..3).map(|at| generator.term(&mut rewriter.terms, generator.widths[at], 4)).collect();
        let normal: Vec<TermId> = roots.iter().map(|&root| rewriter.normalise(root, &()).unwrap()).collect();
        let (timeline, terms) = (Timeline::new(&rewriter), &rewriter.terms);
        let sizes = timeline.sizes(terms, &roots);
        assert_eq!(
            [sizes[0], sizes[sizes.len() - 1]],
            [roots.clone(), normal].map(|roots| terms.cone(roots).len() as u32)
        );
        for (step, firing) in rewriter.log.iter().flatten().enumerate().take(20) {
            assert_eq!(
                timeline.ancestors(terms, &roots, step, firing.matched).first(),
                Some(&firing.matched),
                "seed {seed}"
            );
            let in_use = |&term: &usize| !timeline.ancestors(terms, &roots, step, TermId::new(term)).is_empty();
            assert!(step % 8 != 7 || (0..terms.count()).filter(in_use).count() == sizes[step] as usize, "seed {seed}");
        }
    }
}

/// Stops a rewriter that does not end.
struct Patience(Cell<u32>);

impl Host for Patience {
    fn now_ms(&self) -> f64 {
        0.0
    }

    fn should_stop(&self) -> bool {
        self.0.replace(self.0.get() + 1) > 10
    }
}

#[test]
fn any_subset_of_rules_ends_and_keeps_the_value() {
    let seeds = std::env::var("UNSPOOL_SEEDS").map_or(1500, |seeds| seeds.parse().unwrap());
    let all = RuleSet::new([]);
    let mut counts = vec![0; all.count()];
    for seed in 0..seeds {
        let mut random = Rng::with_seed(!seed);
        let share = [1.0, 0.9, 0.7, 0.3][seed as usize % 4];
        let mut rules = RuleSet::new([]);
        all.ids().for_each(|rule| rules.set(rule, random.f64() < share));
        let mut rewriter = Rewriter::new(rules, (), true);
        let mut generator = Generator::new(seed, &mut rewriter.terms);
        for round in 0..12 {
            let term = match round {
                0 => generator.identity(&mut rewriter.terms),
                1 => generator.shuffled_chains(&mut rewriter.terms),
                _ => generator.term(&mut rewriter.terms, generator.widths[round % 3], 2 + round as u32 % 4),
            };
            if rewriter.normalise(term, &Patience(Cell::new(0))).is_err() {
                let last = rewriter.log.iter().flatten().rev().take(12).map(|firing| all.name(firing.rule));
                panic!("seed {seed} does not end: {:?}", last.collect::<Vec<_>>());
            }
        }
        let terms = &rewriter.terms;
        for _ in 0..4 {
            let mut values: Vec<Word> = Vec::new();
            for node in (0..terms.count()).map(TermId::new) {
                let value = match terms[node].op {
                    Op::Constant | Op::Variable => evaluate(terms, node, |_| generator.value(terms.width(node))),
                    _ => {
                        let operands = terms[node].operands().iter().map(|operand| values[operand.index()].clone());
                        crate::ilr::apply(&terms[node], &operands.collect::<Vec<_>>())
                    }
                };
                values.push(value);
            }
            for firing in rewriter.log.iter().flatten() {
                counts[firing.rule.index()] += 1;
                let sides = || [firing.matched, firing.result].map(|term| show(terms, term));
                let same = values[firing.matched.index()] == values[firing.result.index()];
                assert!(same, "seed {seed}, {}: {:?}", all.name(firing.rule), sides());
            }
        }
    }
    let is_tested = |rule| matches!(all.definition(rule), Definition::Coded(coded) if !coded.examples.is_empty());
    let idle = all.ids().filter(|&rule| is_tested(rule) && counts[rule.index()] == 0).map(|rule| all.name(rule));
    assert_eq!(idle.collect::<Vec<_>>(), [""; 0]);
}

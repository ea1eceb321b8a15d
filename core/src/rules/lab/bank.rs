//! Small terms over a rule's variables, each with its value in some cases. Of terms that agree in all of them, only the
//! smallest is kept.

use super::cases::{Case, compute, distances, wrap};
use crate::fingerprint::fingerprint;
use crate::host::Host;
use crate::ilr::Op::{self, *};
use crate::rewrite::language::{Draft, Literal, Pattern, Shape, Slot};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The plainest first, since the first of two equal terms is kept.
pub(super) const OPERATORS: [Op; 13] = [And, Or, Xor, Add, Sub, Shl, LShr, AShr, Mul, UDiv, URem, SDiv, SRem];
pub(super) const COMPARISONS: [Op; 6] = [Eq, Ne, Ult, Ule, Slt, Sle];
/// How many values are computed for one poll of the host.
pub(super) const VALUES_PER_POLL: usize = 50_000;

pub(super) struct Term {
    pub text: String,
    /// Its leaves and operators. Products and quotients count more.
    pub size: u32,
    /// The place of its width among the bank's.
    pub width: usize,
    /// By case.
    pub values: Vec<u64>,
    /// Made of constants and widths alone.
    pub is_constant: bool,
    /// Whether its text shows its width, as that of a literal does not.
    pub shows_width: bool,
    /// It may be combined with any other term; the rest only with those that have this.
    pub is_seed: bool,
    /// It occurs in the rule.
    pub is_adopted: bool,
    /// It may count bits. A shift by anything else can fit the cases, but nobody would understand it.
    pub is_distance: bool,
}

/// A width or a bit position.
pub(super) struct Number {
    pub name: Option<String>,
    /// By case.
    pub values: Vec<u32>,
}

pub(super) struct Bank<'b> {
    draft: &'b Draft,
    cases: &'b [Case],
    pub numbers: Vec<Number>,
    pub terms: Vec<Term>,
    places: FxHashMap<u64, usize>,
    distances: Vec<&'b str>,
}

/// A width, and the values that a term of it must have in the first cases.
pub(super) type Goal<'g> = (usize, &'g [u64]);

pub(super) fn weight(op: Op) -> u32 {
    match op {
        Mul => 2,
        UDiv | URem | SDiv | SRem => 3,
        _ => 1,
    }
}

impl<'b> Bank<'b> {
    /// The place of the width of truth values.
    pub const TRUTH: usize = 0;

    /// With the variables, or only those that are constants, at each width that they can be brought to.
    pub fn new(draft: &'b Draft, cases: &'b [Case], only_constants: bool) -> Self {
        let truth = Number { name: Some("1".into()), values: vec![1; cases.len()] };
        let (terms, places) = Default::default();
        let mut bank = Self { draft, cases, numbers: vec![truth], terms, places, distances: distances(draft) };
        let widths = draft.sites.iter().map(|site| bank.number(site.pattern.width)).unique().collect_vec();
        draft.rule.plan.names.iter().for_each(|name| _ = bank.number(name.1));
        let variables = draft.sites.iter().filter(|site| matches!(site.pattern.shape, Shape::Variable(_)));
        variables.filter(|it| it.pattern.constant || !only_constants).for_each(|it| _ = bank.adopt(&it.pattern));
        let variables = bank.terms.len();
        for width in widths {
            for value in [0, 1, -1] {
                bank.literal(width, Literal::Integer(value));
            }
            for number in 0..bank.numbers.len() {
                if let Some(name) = bank.numbers[number].name.clone().filter(|_| width != Self::TRUTH) {
                    let numbers = bank.numbers[width].values.iter().zip(&bank.numbers[number].values);
                    let values = numbers.map(|(&width, &number)| wrap(width, number.into())).collect();
                    bank.leaf(name, width, values, true, false);
                }
            }
            for (variable, op) in (0..variables).cartesian_product([ZExt, SExt, Extract]) {
                let (from, to) = (&bank.numbers[bank.terms[variable].width].values, &bank.numbers[width].values);
                let (narrow, wide) = if op == Extract { (to, from) } else { (from, to) };
                if width != Self::TRUTH && from != to && narrow.iter().zip(wide).all(|(narrow, wide)| narrow <= wide) {
                    bank.resize(op, width, None, variable);
                }
            }
        }
        for variable in 0..variables {
            let negated = bank.apply(Not, &[variable]);
            bank.terms[negated].is_seed = true;
        }
        bank
    }

    /// The place of a slot among the numbers. Slots that agree in every case share one.
    pub fn number(&mut self, slot: Slot) -> usize {
        let values: Vec<u32> = self.cases.iter().map(|case| case.widths.of(slot)).collect();
        let place = self.numbers.iter().position(|number| number.values == values).unwrap_or(self.numbers.len());
        if place == self.numbers.len() {
            self.numbers.push(Number { name: values.iter().all_equal_value().ok().map(u32::to_string), values });
        }
        let name = &mut self.numbers[place].name;
        *name = name.take().or_else(|| self.draft.name_of(slot).map(String::from));
        place
    }

    fn add(&mut self, term: Term) -> usize {
        let key = fingerprint((term.width, &term.values, term.shows_width));
        let place = *self.places.entry(key).or_insert(self.terms.len());
        match self.terms.get_mut(place) {
            None => self.terms.push(term),
            Some(old) if term.size < old.size => {
                *old = Term { is_seed: old.is_seed, is_adopted: old.is_adopted, ..term }
            }
            Some(_) => {}
        }
        place
    }

    fn leaf(&mut self, text: String, width: usize, values: Vec<u64>, is_constant: bool, shows_width: bool) -> usize {
        let is_distance = !shows_width && !text.starts_with(['-', 's']) || self.distances.contains(&&*text);
        self.add(Term {
            text,
            size: 1,
            width,
            values,
            is_constant,
            shows_width,
            is_seed: true,
            is_adopted: false,
            is_distance,
        })
    }

    pub fn literal(&mut self, width: usize, literal: Literal) -> usize {
        let values: Vec<u64> = self.numbers[width].values.iter().map(|&width| literal.small_value(width)).collect();
        let text = match literal {
            _ if width == Self::TRUTH => (values[0] == 1).to_string(),
            Literal::Integer(value) => value.to_string(),
            Literal::SignedMin => "smin".into(),
            Literal::SignedMax => "smax".into(),
        };
        self.leaf(text, width, values, true, false)
    }

    /// Takes in a term of the rule as a seed, with its parts. `None` if it cannot be written without its widths.
    pub fn adopt(&mut self, pattern: &Pattern) -> Option<usize> {
        let operands: Vec<Option<usize>> = pattern.operands().iter().map(|operand| self.adopt(operand)).collect();
        let operands: Vec<usize> = operands.into_iter().collect::<Option<_>>()?;
        let (width, shown) = (self.number(pattern.width), operands.iter().all(|&it| self.terms[it].shows_width));
        let values = self.cases.iter().map(|case| case.value(pattern)).collect();
        let place = match pattern.shape {
            Shape::Variable(index) => {
                self.leaf(self.draft.rule.variables[index].name.clone(), width, values, pattern.constant, true)
            }
            Shape::Literal(literal) => self.literal(width, literal),
            Shape::Number(slot) => self.leaf(self.draft.name_of(slot)?.into(), width, values, true, false),
            Shape::Log2(_) => self.log2(operands[0]),
            Shape::Apply { op: ZExt | SExt | Extract | Concat, .. } if !shown => return None,
            Shape::Apply { op: op @ (ZExt | SExt | Extract), low, .. } => self.resize(op, width, low, operands[0])?,
            Shape::Apply { op, .. } => self.call(op.name(), weight(op), &operands, width, values),
        };
        (self.terms[place].is_seed, self.terms[place].is_adopted) = (true, true);
        Some(place)
    }

    fn call(&mut self, name: &str, weight: u32, operands: &[usize], width: usize, values: Vec<u64>) -> usize {
        let parts = || operands.iter().map(|&operand| &self.terms[operand]);
        self.add(Term {
            text: format!("{name}({})", parts().map(|part| &part.text).join(", ")),
            size: weight + parts().map(|part| part.size).sum::<u32>(),
            width,
            values,
            is_constant: parts().all(|part| part.is_constant),
            shows_width: parts().skip(operands.len() / 3).any(|part| part.shows_width),
            is_seed: name.ends_with('>') || name == "log2",
            is_adopted: false,
            is_distance: name == "log2" || parts().all(|part| part.is_distance),
        })
    }

    pub fn log2(&mut self, operand: usize) -> usize {
        let Term { width, values, .. } = &self.terms[operand];
        self.call("log2", 1, &[operand], *width, values.iter().map(|&value| value.max(1).ilog2().into()).collect())
    }

    fn resize(&mut self, op: Op, width: usize, low: Option<Slot>, operand: usize) -> Option<usize> {
        let low = low.map(|low| self.number(low)).map(|low| &self.numbers[low]);
        let (to, Term { width: from, values, .. }) = (&self.numbers[width], &self.terms[operand]);
        let name = match low.filter(|low| low.values.iter().any(|&low| low > 0)) {
            Some(low) => format!("extract<{}, {}>", low.name.as_ref()?, to.name.as_ref()?),
            None => format!("{}<{}>", if op == Extract { "trunc" } else { op.name() }, to.name.as_ref()?),
        };
        let value = |case: usize| {
            let (low, from) = (low.map_or(0, |low| low.values[case]), self.numbers[*from].values[case]);
            compute(op, to.values[case], low, from, [values[case], 0, 0])
        };
        Some(self.call(&name, 1, &[operand], width, (0..values.len()).map(value).collect()))
    }

    /// Of an operator that needs no width stated.
    fn width_of(&self, op: Op, operands: &[usize]) -> usize {
        if op.is_predicate() { Self::TRUTH } else { self.terms[operands[operands.len() - 1]].width }
    }

    pub fn values(&self, op: Op, operands: &[usize]) -> impl Iterator<Item = u64> {
        let [a, b, c] = [0, 1, 2].map(|at| &self.terms[operands[at.min(operands.len() - 1)]]);
        let widths = self.numbers[self.width_of(op, operands)].values.iter().zip(&self.numbers[c.width].values);
        let value = move |(case, (&width, &last)): (usize, _)| {
            compute(op, width, 0, last, [a.values[case], b.values[case], c.values[case]])
        };
        widths.enumerate().map(value)
    }

    pub fn apply(&mut self, op: Op, operands: &[usize]) -> usize {
        self.call(op.name(), weight(op), operands, self.width_of(op, operands), self.values(op, operands).collect())
    }

    /// The terms that may be the operands of one operator, in either order. The second is a seed, and a literal is second.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for (second, b) in self.terms.iter().enumerate().filter(|(_, term)| term.is_seed) {
            for (first, a) in self.terms.iter().enumerate() {
                let leads = (a.shows_width, !a.is_constant, second) > (b.shows_width, !b.is_constant, first);
                if a.width == b.width && (a.shows_width || b.shows_width) && (leads || !a.is_seed && b.size <= 3) {
                    pairs.push([first, second]);
                }
            }
        }
        pairs
    }

    pub fn meets(&self, op: Op, operands: &[usize], (width, values): Goal) -> bool {
        self.width_of(op, operands) == width
            && self.values(op, operands).zip(values).all(|(value, goal)| value == *goal)
    }

    /// Adds each operator on each pair, or only where that meets one of some goals. `None` if the host stops it.
    pub fn grow(&mut self, operators: &[Op], goals: &[Goal], host: &dyn Host) -> Option<()> {
        let work = 2 * operators.len() * if goals.is_empty() { self.cases.len() + 20 } else { 3 };
        for pairs in self.pairs().chunks(VALUES_PER_POLL.div_ceil(work)) {
            (!host.should_stop()).then_some(())?;
            for (&[a, b], &op) in pairs.iter().cartesian_product(operators) {
                for operands in &[[a, b], [b, a]][..2 - usize::from(op.is_commutative())] {
                    let is_plain = !matches!(op, Shl | LShr | AShr) || self.terms[operands[1]].is_distance;
                    if is_plain && (goals.is_empty() || goals.iter().any(|&goal| self.meets(op, operands, goal))) {
                        self.apply(op, operands);
                    }
                }
            }
        }
        Some(())
    }

    pub fn variables(&self) -> Vec<usize> {
        self.terms.iter().positions(|term| term.size == 1 && term.shows_width).collect()
    }

    /// The terms that meet a goal.
    pub fn meeting<'g>(&self, (width, values): Goal<'g>) -> impl Iterator<Item = &Term> + use<'_, 'g, 'b> {
        self.terms.iter().filter(move |term| term.width == width && term.values.starts_with(values))
    }
}

impl Number {
    /// Its name, unless it is the same in every case.
    pub fn varying_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| !name.starts_with(|first: char| first.is_ascii_digit()))
    }
}

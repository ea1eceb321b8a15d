//! The functions of SMT-LIB's theories Core, FixedSizeBitVectors and ArraysEx as ILR terms, with those of z3 and Falke et al.

use super::sorts::{Sort, Sorts, Value};
use crate::ilr::{self, Node, Op, TermId, Terms, Word};
use crate::ir::MAX_INTEGER_WIDTH;
use itertools::Itertools;

pub(super) enum Refusal {
    NoSuchFunction,
    /// What the function takes.
    Takes(&'static str),
    TooWide,
}

pub(super) struct Operators<'a> {
    pub terms: &'a mut Terms,
    pub sorts: &'a Sorts,
}

type Applied = Result<Value, Refusal>;

/// As z3 and older scripts have them.
const SYNONYMS: [(&str, &str); 10] = [
    ("implies", "=>"),
    ("iff", "="),
    ("if", "ite"),
    ("bvudiv_i", "bvudiv"),
    ("bvsdiv_i", "bvsdiv"),
    ("bvurem_i", "bvurem"),
    ("bvsrem_i", "bvsrem"),
    ("bvsmod_i", "bvsmod"),
    ("ext_rotate_left", "bvrol"),
    ("ext_rotate_right", "bvror"),
];

/// `distinct` compares every pair.
const MOST_DISTINCT: usize = 2000;

fn width_of(value: Value) -> Option<u32> {
    if let Sort::Bits(width) = value.sort { Some(width) } else { None }
}

fn within_limit(width: u64) -> Result<u32, Refusal> {
    if width <= MAX_INTEGER_WIDTH.into() { Ok(width as u32) } else { Err(Refusal::TooWide) }
}

impl Operators<'_> {
    pub fn apply(&mut self, name: &str, indices: &[u32], arguments: &[Value]) -> Applied {
        let name = SYNONYMS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        match name {
            "extract" | "zero_extend" | "sign_extend" | "repeat" | "rotate_left" | "rotate_right" | "bit2bool" => {
                self.indexed(name, indices, arguments)
            }
            _ if !indices.is_empty() => Err(Refusal::NoSuchFunction),
            "not" | "and" | "or" | "xor" | "=>" => self.connective(name, arguments),
            "=" | "distinct" => self.equality(name == "=", arguments),
            "ite" => match *arguments {
                [condition, then, otherwise] if condition.sort == Sort::Bool && then.sort == otherwise.sort => {
                    Ok(then.sort.of(self.terms.make(Op::Select, &[condition.term, then.term, otherwise.term])))
                }
                _ => Err(Refusal::Takes("a truth value and two terms of one sort")),
            },
            "concat" => {
                let widths: Option<Vec<_>> = arguments.iter().map(|&it| width_of(it).map(u64::from)).collect();
                let widths = widths.filter(|it| it.len() > 1).ok_or(Refusal::Takes("two or more bit-vectors"))?;
                Ok(Sort::Bits(within_limit(widths.iter().sum())?).of(self.fold(Op::Concat, arguments)))
            }
            "select" | "store" | "set" | "set-inf" | "copy" | "copy-inf" => self.array(name, arguments),
            _ => self.bit_vector(name.strip_prefix("bv").ok_or(Refusal::NoSuchFunction)?, arguments),
        }
    }

    fn fold(&mut self, op: Op, arguments: &[Value]) -> TermId {
        arguments[1..].iter().fold(arguments[0].term, |all, next| self.terms.make(op, &[all, next.term]))
    }

    fn not(&mut self, term: TermId) -> TermId {
        self.terms.make(Op::Not, &[term])
    }

    fn connective(&mut self, name: &str, arguments: &[Value]) -> Applied {
        let term = match (name, arguments) {
            _ if arguments.iter().any(|it| it.sort != Sort::Bool) => return Err(Refusal::Takes("truth values")),
            ("not", [only]) => self.not(only.term),
            ("not", _) => return Err(Refusal::Takes("one truth value")),
            ("and", _) => self.fold(Op::And, arguments),
            ("or", _) => self.fold(Op::Or, arguments),
            ("xor", _) => self.fold(Op::Xor, arguments),
            (_, [premises @ .., conclusion]) if !premises.is_empty() => {
                let all = self.fold(Op::And, premises);
                let fails = self.not(all);
                self.terms.make(Op::Or, &[fails, conclusion.term])
            }
            _ => return Err(Refusal::Takes("two or more truth values")),
        };
        Ok(Sort::Bool.of(term))
    }

    fn equality(&mut self, equal: bool, arguments: &[Value]) -> Applied {
        if arguments.len() < 2 || !arguments.iter().map(|it| it.sort).all_equal() {
            return Err(Refusal::Takes("two or more terms of one sort"));
        }
        if !equal && arguments.len() > MOST_DISTINCT {
            return Err(Refusal::Takes("at most 2000 terms"));
        }
        let mut tests = Vec::new();
        for (position, left) in arguments.iter().enumerate() {
            for right in arguments[position + 1..].iter().take(if equal { 1 } else { usize::MAX }) {
                let sides = [left.term, right.term];
                let same = self.terms.intern(Node::new(Op::Eq, ilr::Sort::BOOL, left.sort.parameter(), &sides));
                tests.push(Sort::Bool.of(if equal { same } else { self.not(same) }));
            }
        }
        Ok(Sort::Bool.of(self.fold(Op::And, &tests)))
    }

    fn indexed(&mut self, name: &str, indices: &[u32], arguments: &[Value]) -> Applied {
        let (Some(width), [Value { term, .. }]) = (width_of(arguments[0]), arguments) else {
            return Err(Refusal::Takes("one bit-vector"));
        };
        let result = match (name, indices) {
            ("extract", &[high, low]) if low <= high && high < width => self.terms.extract(*term, low, high - low + 1),
            ("extract", _) => return Err(Refusal::Takes("a high and a low index within its operand")),
            ("zero_extend" | "sign_extend", &[more]) => {
                let op = if name == "zero_extend" { Op::ZExt } else { Op::SExt };
                self.terms.convert(op, within_limit(u64::from(width) + u64::from(more))?, *term)
            }
            ("repeat", &[times]) if times > 0 => {
                within_limit(u64::from(width) * u64::from(times))?;
                self.fold(Op::Concat, &vec![arguments[0]; times as usize])
            }
            ("rotate_left" | "rotate_right", &[distance]) if distance % width == 0 => *term,
            ("rotate_left" | "rotate_right", &[distance]) => {
                let cut = if name == "rotate_left" { width - distance % width } else { distance % width };
                let halves = [self.terms.extract(*term, 0, cut), self.terms.extract(*term, cut, width - cut)];
                self.terms.make(Op::Concat, &halves)
            }
            ("bit2bool", &[bit]) if bit < width => return Ok(Sort::Bool.of(self.terms.extract(*term, bit, 1))),
            ("bit2bool", _) => return Err(Refusal::Takes("one index within its operand")),
            ("repeat", _) => return Err(Refusal::Takes("one index above 0")),
            _ => return Err(Refusal::Takes("one index")),
        };
        Ok(Sort::Bits(self.terms.width(result)).of(result))
    }

    /// `name` is what follows `bv`.
    fn bit_vector(&mut self, name: &str, arguments: &[Value]) -> Applied {
        let (op, negated) = match name {
            "nand" => (Op::And, true),
            "nor" => (Op::Or, true),
            "xnor" => (Op::Xor, true),
            "comp" => (Op::Eq, false),
            "smod" => (Op::SRem, false),
            "neg" | "nego" | "redor" | "redand" => (Op::Not, false),
            "rol" | "ror" => (Op::Shl, false),
            "umul_noovfl" => (Op::UMulO, true),
            "smul_noovfl" | "smul_noudfl" => (Op::SMulO, true),
            "eq" | "ne" => return Err(Refusal::NoSuchFunction),
            // ILR took its names from SMT-LIB.
            _ => {
                let named = Op::ALL.iter().find(|op| op.is_on_one_width() && op.name() == name);
                (*named.ok_or(Refusal::NoSuchFunction)?, false)
            }
        };
        let associative = matches!(name, "and" | "or" | "xor" | "add" | "sub" | "mul");
        let fitting = arguments.len() == op.arity() || associative && arguments.len() > 2;
        let width = width_of(arguments[0]).filter(|_| fitting && arguments.iter().map(|it| it.sort).all_equal());
        let width = width.ok_or(Refusal::Takes(if op == Op::Not {
            "one bit-vector"
        } else {
            "two bit-vectors of one width"
        }))?;
        let first = arguments[0].term;
        let result = match name {
            "not" => self.not(first),
            "neg" | "nego" => {
                let zero = self.terms.number(width, 0);
                self.terms.make(if name == "neg" { Op::Sub } else { Op::SSubO }, &[zero, first])
            }
            "smod" => self.modulus(first, arguments[1].term),
            "redor" | "redand" => {
                let (op, bits) =
                    if name == "redor" { (Op::Ne, Word::from_u64(width, 0)) } else { (Op::Eq, Word::ones(width)) };
                let bits = self.terms.constant(&bits);
                self.terms.make(op, &[first, bits])
            }
            "rol" | "ror" => self.rotate(first, arguments[1].term, name == "rol"),
            // The signs say at which end the product leaves the range.
            "smul_noovfl" | "smul_noudfl" => {
                let tests = [self.fold(Op::Xor, arguments), self.terms.number(width, 0)];
                let side = self.terms.make(if name == "smul_noudfl" { Op::Slt } else { Op::Sge }, &tests);
                let leaves = self.fold(op, arguments);
                self.terms.make(Op::And, &[leaves, side])
            }
            _ => self.fold(op, arguments),
        };
        let result = if negated { self.not(result) } else { result };
        let is_truth = name == "nego" || op.is_predicate() && name != "comp";
        Ok(if is_truth { Sort::Bool } else { Sort::Bits(self.terms.width(result)) }.of(result))
    }

    fn rotate(&mut self, bits: TermId, distance: TermId, to_the_left: bool) -> TermId {
        let (terms, [out, back]) =
            (&mut *self.terms, if to_the_left { [Op::Shl, Op::LShr] } else { [Op::LShr, Op::Shl] });
        let width = terms.number(terms.width(bits), terms.width(bits).into());
        let distance = terms.make(Op::URem, &[distance, width]);
        let rest = terms.make(Op::Sub, &[width, distance]);
        let halves = [terms.make(out, &[bits, distance]), terms.make(back, &[bits, rest])];
        terms.make(Op::Or, &halves)
    }

    /// The remainder with the sign of the divisor.
    fn modulus(&mut self, dividend: TermId, divisor: TermId) -> TermId {
        let terms = &mut *self.terms;
        let zero = terms.constant(&Word::from_u64(terms.width(divisor), 0));
        let remainder = terms.make(Op::SRem, &[dividend, divisor]);
        let signs = terms.make(Op::Xor, &[remainder, divisor]);
        let tests = [terms.make(Op::Slt, &[signs, zero]), terms.make(Op::Ne, &[remainder, zero])];
        let (wrong_sign, moved) = (terms.make(Op::And, &tests), terms.make(Op::Add, &[remainder, divisor]));
        terms.make(Op::Select, &[wrong_sign, moved, remainder])
    }

    fn array(&mut self, name: &str, arguments: &[Value]) -> Applied {
        let array = arguments[0];
        let [index, element] = self.sorts.parts(array.sort).ok_or(Refusal::Takes("an array first"))?;
        if !matches!(name, "select" | "store") && matches!(index, Sort::Declared(_)) {
            return Err(Refusal::Takes("an array whose index is a bit-vector"));
        }
        let (expected, described): (&[Sort], _) = match name {
            "select" => (&[index], "an array and an index"),
            "store" | "set-inf" => (&[index, element], "an array, an index and an element"),
            "set" => (&[index, element, index], "an array, an index, an element and a length"),
            "copy" => (&[index, array.sort, index, index], "an array and an index, twice, and a length"),
            _ => (&[index, array.sort, index], "an array and an index, twice"),
        };
        if !arguments[1..].iter().map(|it| &it.sort).eq(expected) {
            return Err(Refusal::Takes(described));
        }
        let (terms, operands) = (&mut *self.terms, arguments.iter().map(|it| it.term).collect_vec());
        let (start, below) = (operands[1], self.sorts.levels(element).0.len() as u16);
        let source = match name {
            "select" => return Ok(element.of(terms.intern(Node::new(Op::Get, element.in_ilr(), below, &operands)))),
            "store" => {
                return Ok(array.sort.of(terms.intern(Node::new(Op::Put, array.sort.in_ilr(), below, &operands))));
            }
            "set" | "set-inf" => terms.make(Op::Repeat, &[operands[2]]),
            _ => {
                let distance = terms.make(Op::Sub, &[operands[3], start]);
                terms.make(Op::Shift, &[operands[2], distance])
            }
        };
        if !name.ends_with("-inf") {
            return Ok(array
                .sort
                .of(terms.make(Op::Overlay, &[array.term, start, operands[operands.len() - 1], source])));
        }
        // All but the cells below the start.
        let zero = terms.number(terms.width(start), 0);
        Ok(array.sort.of(terms.make(Op::Overlay, &[source, zero, start, array.term])))
    }
}

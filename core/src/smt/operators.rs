//! The functions of SMT-LIB's theories Core, FixedSizeBitVectors and ArraysEx as ILR terms, and those of Falke et al.

use super::sorts::{Scalar, Sort, Value};
use crate::ilr::{self, Node, Op, TermId, Terms, Word};
use crate::ir::MAX_INTEGER_WIDTH;
use itertools::Itertools;

pub(super) enum Refusal {
    NoSuchFunction,
    /// What the function takes.
    Takes(&'static str),
    TooWide,
}

/// An equation between arrays, and the variable that stands for it until it turns out to be a definition.
pub(super) struct Equation {
    pub variable: TermId,
    pub sides: [TermId; 2],
}

pub(super) struct Operators<'a> {
    pub terms: &'a mut Terms,
    pub equations: &'a mut Vec<Equation>,
}

type Applied = Result<Value, Refusal>;

/// `distinct` compares every pair.
const MOST_DISTINCT: usize = 2000;

fn width_of(value: Value) -> Option<u32> {
    if let Sort::Scalar(Scalar::Bits(width)) = value.sort { Some(width) } else { None }
}

fn within_limit(width: u64) -> Result<u32, Refusal> {
    if width <= MAX_INTEGER_WIDTH.into() { Ok(width as u32) } else { Err(Refusal::TooWide) }
}

impl Operators<'_> {
    pub fn apply(&mut self, name: &str, indices: &[u32], arguments: &[Value]) -> Applied {
        match name {
            "extract" | "zero_extend" | "sign_extend" | "repeat" | "rotate_left" | "rotate_right" => {
                self.indexed(name, indices, arguments)
            }
            _ if !indices.is_empty() => Err(Refusal::NoSuchFunction),
            "not" | "and" | "or" | "xor" | "=>" => self.connective(name, arguments),
            "=" | "distinct" => self.equality(name == "=", arguments),
            "ite" => match *arguments {
                [condition, then, otherwise] if condition.sort == Sort::BOOL && then.sort == otherwise.sort => {
                    Ok(then.sort.of(self.terms.make(Op::Select, &[condition.term, then.term, otherwise.term])))
                }
                _ => Err(Refusal::Takes("a truth value and two terms of one sort")),
            },
            "concat" => {
                let widths: Option<Vec<_>> = arguments.iter().map(|&it| width_of(it).map(u64::from)).collect();
                let widths = widths.filter(|it| it.len() > 1).ok_or(Refusal::Takes("two or more bit-vectors"))?;
                Ok(Sort::bits(within_limit(widths.iter().sum())?).of(self.fold(Op::Concat, arguments)))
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
            _ if arguments.iter().any(|it| it.sort != Sort::BOOL) => return Err(Refusal::Takes("truth values")),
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
        Ok(Sort::BOOL.of(term))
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
                let same = match left.sort {
                    Sort::Scalar(_) => self.terms.make(Op::Eq, &sides),
                    Sort::Array { .. } => {
                        let variable = self.terms.variable(ilr::Sort::BOOL, "equation");
                        self.equations.push(Equation { variable, sides });
                        variable
                    }
                };
                tests.push(Sort::BOOL.of(if equal { same } else { self.not(same) }));
            }
        }
        Ok(Sort::BOOL.of(self.fold(Op::And, &tests)))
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
            ("repeat", _) => return Err(Refusal::Takes("one index above 0")),
            _ => return Err(Refusal::Takes("one index")),
        };
        Ok(Sort::bits(self.terms.width(result)).of(result))
    }

    /// `name` is what follows `bv`.
    fn bit_vector(&mut self, name: &str, arguments: &[Value]) -> Applied {
        let (op, negated) = match name {
            "nand" => (Op::And, true),
            "nor" => (Op::Or, true),
            "xnor" => (Op::Xor, true),
            "comp" => (Op::Eq, false),
            "smod" => (Op::SRem, false),
            "neg" | "nego" => (Op::Not, false),
            "eq" | "ne" => return Err(Refusal::NoSuchFunction),
            // ILR took its names from SMT-LIB.
            _ => {
                let named = Op::ALL.iter().find(|op| op.is_on_one_width() && op.name() == name);
                (*named.ok_or(Refusal::NoSuchFunction)?, false)
            }
        };
        let associative = matches!(name, "and" | "or" | "xor" | "add" | "mul");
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
            _ => self.fold(op, arguments),
        };
        let result = if negated { self.not(result) } else { result };
        let is_truth = name == "nego" || op.is_predicate() && name != "comp";
        Ok(if is_truth { Sort::BOOL } else { Sort::bits(self.terms.width(result)) }.of(result))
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
        let Sort::Array { index, element } = array.sort else { return Err(Refusal::Takes("an array first")) };
        let (index, element) = (Sort::Scalar(index), Sort::Scalar(element));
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
        let start = operands[1];
        let source = match name {
            "select" => return Ok(element.of(terms.intern(Node::new(Op::Get, element.in_ilr(), 0, &operands)))),
            "store" => return Ok(array.sort.of(terms.make(Op::Put, &operands))),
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

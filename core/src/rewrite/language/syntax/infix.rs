//! Terms in the C-like notation that `ilr::print` writes, which may be mixed with calls. Rules are not read so: there
//! `+` and `<` are about widths.

use super::{Expression, Form, MAX_DEPTH, Parsed, Parser, Span, Sum};
use crate::ilr::Op;
use crate::ir::ParseError;

/// A symbol, how tightly it binds in C, its operator, and the operator when `u` follows. Longer symbols come first.
const BINARY: [(&str, u8, Op, Option<Op>); 18] = [
    ("||", 1, Op::Or, None),
    ("&&", 2, Op::And, None),
    ("==", 6, Op::Eq, None),
    ("!=", 6, Op::Ne, None),
    ("<=", 7, Op::Sle, Some(Op::Ule)),
    (">=", 7, Op::Sge, Some(Op::Uge)),
    ("<<", 8, Op::Shl, None),
    (">>", 8, Op::AShr, Some(Op::LShr)),
    ("|", 3, Op::Or, None),
    ("^", 4, Op::Xor, None),
    ("&", 5, Op::And, None),
    ("<", 7, Op::Slt, Some(Op::Ult)),
    (">", 7, Op::Sgt, Some(Op::Ugt)),
    ("+", 9, Op::Add, None),
    ("-", 9, Op::Sub, None),
    ("*", 10, Op::Mul, None),
    ("/", 10, Op::SDiv, Some(Op::UDiv)),
    ("%", 10, Op::SRem, Some(Op::URem)),
];
/// Operators that bind no tighter than this take truth values.
const LOGICAL: u8 = 2;
/// Stands around an operand that is used as a truth value, until the whole term tells whether it is one.
const AS_TRUTH: &str = "?";

pub(in crate::rewrite::language) fn term(text: &str) -> Parsed<Expression<'_>> {
    let read = |widths_in_arms| {
        let mut reader = Reader { parser: Parser::new(text), widths_in_arms };
        let term = reader.choice(0, false)?;
        if reader.parser.rest().is_empty() { Ok(term) } else { Err(reader.parser.expected("an operator")) }
    };
    // The colon in `c ? x:8 : y` gives a width, and the one in `c ? x:8` does not.
    let mut term = read(true).or_else(|error| read(false).map_err(|_| error))?;
    let mut numbers = Vec::new();
    find_numbers(&term, &mut numbers);
    settle_truths(&mut term, &numbers);
    Ok(term)
}

struct Reader<'t> {
    parser: Parser<'t>,
    widths_in_arms: bool,
}

impl<'t> Reader<'t> {
    fn too_deep(&self, span: Span) -> ParseError {
        ParseError::new(self.parser.text, span, format!("terms nest at most {MAX_DEPTH} deep"))
    }

    /// The application that began at `start` and has just been read.
    fn apply(&self, name: &'t str, start: usize, operands: Vec<Expression<'t>>) -> Parsed<Expression<'t>> {
        let form = Form::Call { name, parameters: Vec::new(), operands };
        let term = Expression { form, width: None, span: start..self.parser.end };
        // A long chain such as `a + b + c` is deep although nothing in its text nests.
        if height(&term) > MAX_DEPTH { Err(self.too_deep(term.span)) } else { Ok(term) }
    }

    /// `in_arm` says that the colon of a choice is still to come.
    fn choice(&mut self, depth: usize, in_arm: bool) -> Parsed<Expression<'t>> {
        let start = self.parser.at;
        let condition = self.binary(0, depth, in_arm)?;
        if !self.parser.eat("?") {
            return Ok(condition);
        }
        let then = self.choice(depth + 1, true)?;
        self.parser.expect(":")?;
        let otherwise = self.choice(depth + 1, in_arm)?;
        self.apply("select", start, vec![as_truth(condition), then, otherwise])
    }

    /// Takes the operators that bind more tightly than `above`.
    fn binary(&mut self, above: u8, depth: usize, in_arm: bool) -> Parsed<Expression<'t>> {
        let start = self.parser.at;
        let mut left = self.unary(depth, in_arm)?;
        loop {
            let rest = self.parser.rest();
            let next = BINARY.iter().find(|operator| rest.starts_with(operator.0));
            let Some(&(symbol, strength, signed, unsigned)) = next.filter(|operator| operator.1 > above) else {
                return Ok(left);
            };
            let unsigned = unsigned.filter(|_| marks_unsigned(&rest[symbol.len()..]));
            self.parser.advance(symbol.len() + usize::from(unsigned.is_some()));
            let operands = [left, self.binary(strength, depth, in_arm)?];
            let operands = if strength <= LOGICAL { operands.map(as_truth) } else { operands };
            left = self.apply(unsigned.unwrap_or(signed).name(), start, operands.into())?;
        }
    }

    fn unary(&mut self, depth: usize, in_arm: bool) -> Parsed<Expression<'t>> {
        let start = self.parser.at;
        if depth > MAX_DEPTH {
            return Err(self.too_deep(start..start));
        }
        let Some(symbol) = ["!", "~", "-"].into_iter().find(|symbol| self.parser.eat(symbol)) else {
            return self.atom(depth, in_arm);
        };
        let is_literal = self.parser.rest().starts_with(|first: char| first.is_ascii_digit());
        let mut operand = self.unary(depth + 1, in_arm)?;
        match (symbol, &mut operand.form) {
            ("-", Form::Sum(literal)) if is_literal => {
                (literal.constant, operand.span.start) = (-literal.constant, start);
                Ok(operand)
            }
            ("-", _) => self.apply("sub", start, vec![zero(start..start + 1), operand]),
            ("!", _) => self.apply("not", start, vec![as_truth(operand)]),
            _ => self.apply("not", start, vec![operand]),
        }
    }

    fn atom(&mut self, depth: usize, in_arm: bool) -> Parsed<Expression<'t>> {
        let start = self.parser.at;
        let mut term = if self.parser.eat("(") {
            let inner = self.choice(depth + 1, false)?;
            self.parser.expect(")")?;
            inner
        } else {
            Expression { form: self.form(depth)?, width: None, span: start..self.parser.end }
        };
        let is_attached = self.parser.at == self.parser.end;
        if (!in_arm || self.widths_in_arms && is_attached) && self.parser.eat(":") {
            term.width = Some(self.parser.width()?);
        }
        Ok(term)
    }

    fn form(&mut self, depth: usize) -> Parsed<Form<'t>> {
        if let Some(constant) = self.parser.constant()? {
            return Ok(constant);
        }
        if let Some((name, parameters)) = self.parser.head_of_call()? {
            let mut operands = vec![self.choice(depth + 1, false)?];
            while self.parser.eat(",") {
                operands.push(self.choice(depth + 1, false)?);
            }
            self.parser.end_of_call()?;
            return Ok(Form::Call { name, parameters, operands });
        }
        let start = self.parser.at;
        let (constant, names) = match self.parser.number()? {
            Some(number) => (number, Vec::new()),
            None => (0, vec![(self.parser.identifier("a term")?, 1)]),
        };
        Ok(Form::Sum(Sum { constant, names, span: start..self.parser.end }))
    }
}

/// Whether what follows a symbol is the `u` of `x <u y`, and not the variable of `x <u`.
fn marks_unsigned(rest: &str) -> bool {
    let is_word = |first: char| first.is_ascii_alphanumeric() || first == '_';
    let after = rest.strip_prefix('u').filter(|after| !after.starts_with(is_word)).unwrap_or_default().trim_start();
    after.starts_with(|first| is_word(first) || "(-~!#".contains(first)) && !after.starts_with("!=")
}

fn zero<'t>(span: Span) -> Expression<'t> {
    Expression { form: Form::Sum(Sum { constant: 0, names: Vec::new(), span: span.clone() }), width: None, span }
}

fn as_truth(operand: Expression) -> Expression {
    let span = operand.span.clone();
    Expression {
        form: Form::Call { name: AS_TRUTH, parameters: Vec::new(), operands: vec![operand] },
        width: None,
        span,
    }
}

fn height(term: &Expression) -> usize {
    let Form::Call { name, operands, .. } = &term.form else { return 0 };
    usize::from(*name != AS_TRUTH) + operands.iter().map(height).max().unwrap_or(0)
}

fn bare_name<'t>(term: &Expression<'t>) -> Option<&'t str> {
    match &term.form {
        Form::Sum(sum) => sum.lone_name(),
        Form::Constant(name) => Some(name),
        Form::Call { .. } => None,
    }
}

/// The variables that are anywhere used as something other than a truth value.
fn find_numbers<'t>(term: &Expression<'t>, numbers: &mut Vec<&'t str>) {
    match &term.form {
        Form::Call { name: AS_TRUTH, operands, .. } if bare_name(&operands[0]).is_some() => {}
        Form::Call { operands, .. } => operands.iter().for_each(|operand| find_numbers(operand, numbers)),
        _ => numbers.extend(bare_name(term).filter(|_| !has_one_bit(term))),
    }
}

fn has_one_bit(term: &Expression) -> bool {
    term.width.as_ref().is_some_and(|width| width.constant == 1 && width.names.is_empty())
}

fn is_truth(term: &Expression, numbers: &[&str]) -> bool {
    match &term.form {
        _ if term.width.is_some() => has_one_bit(term),
        Form::Call { name: AS_TRUTH, .. } => true,
        Form::Call { name: "not" | "and" | "or" | "xor" | "select", operands, .. } => {
            let last_two = &operands[operands.len().saturating_sub(2)..];
            last_two.iter().any(|operand| is_truth(operand, numbers))
        }
        Form::Call { name: "trunc" | "extract", parameters, .. } => {
            parameters.last().is_some_and(|it| it.constant == 1)
        }
        Form::Call { name, .. } => Op::ALL.iter().any(|op| op.is_predicate() && op.name() == *name),
        _ => bare_name(term).is_some_and(|name| ["true", "false"].contains(&name) || !numbers.contains(&name)),
    }
}

/// As in C, a number is true when it is not 0. A variable that is only ever a truth value has one bit.
fn settle_truths(term: &mut Expression, numbers: &[&str]) {
    let Form::Call { name, operands, .. } = &mut term.form else { return };
    let is_settled = *name == AS_TRUTH && is_truth(&operands[0], numbers);
    operands.iter_mut().for_each(|operand| settle_truths(operand, numbers));
    if is_settled {
        *term = operands.remove(0);
        let one_bit = Sum { constant: 1, names: Vec::new(), span: term.span.clone() };
        term.width.get_or_insert(one_bit);
    } else if *name == AS_TRUTH {
        *name = "ne";
        operands.push(zero(term.span.clone()));
    }
}

#[cfg(test)]
mod tests {
    use crate::ilr::{Notation, Op, Terms, print};
    use crate::rewrite::language::parse_infix_term;

    fn read(text: &str, notation: Notation) -> String {
        let mut terms = Terms::default();
        let written = parse_infix_term(text, 32).unwrap_or_else(|error| panic!("{text}: {error}"));
        let term = written.build_term(&mut terms).expect("the widths fit");
        print(&terms, term, notation, |_, _| None).text
    }

    #[test]
    fn operators_bind_as_in_c() {
        for (text, meaning) in [
            ("x + 1", "add(x, 1)"),
            ("x + 0", "add(x, 0)"),
            ("a - b - 2 * c", "sub(sub(a, b), mul(2, c))"),
            ("a | b ^ c & d << 1 + e", "or(a, xor(b, and(c, shl(d, add(1, e)))))"),
            ("-x * -1 - ~y", "sub(mul(sub(0, x), -1), not(y))"),
            ("x <u y || x <u", "or(ult(x, y), slt(x, u))"),
            ("x/up >>u 3", "lshr(sdiv(x, up), 3)"),
            ("zext<16>(x:8 + 255) * add(y, 1)", "mul(zext<16>(add(x, -1)), add(y, 1))"),
            ("c ? x:8 : 255", "select(c, x, -1)"),
            ("c?x:255", "select(c, x, 255)"),
            ("a ? 1 : b ? 2 : 3", "select(a, 1, select(b, 2, 3))"),
            ("!p && (q || x < 0)", "and(not(p), or(q, slt(x, 0)))"),
            ("!(x & 4)", "not(ne(and(x, 4), 0))"),
            ("x ? x + 1 : 2", "select(ne(x, 0), add(x, 1), 2)"),
        ] {
            assert_eq!(read(text, Notation::Ilr), meaning, "{text}");
        }
    }

    #[test]
    fn what_is_printed_reads_back_as_the_same_term() {
        let binary = || Op::ALL.iter().filter(|op| op.is_bit_vector() && op.arity() == 2 && **op != Op::Concat);
        for (outer, inner) in binary().flat_map(|outer| binary().map(move |inner| (outer.name(), inner.name()))) {
            for text in [format!("{outer}({inner}(x, -3), {inner}(u, y))"), format!("{outer}({inner}(not(x), y), z)")] {
                assert_eq!(read(&read(&text, Notation::C), Notation::Ilr), read(&text, Notation::Ilr));
            }
        }
    }

    #[test]
    fn mistakes_are_named_and_depth_is_limited() {
        let message = |text: &str| parse_infix_term(text, 32).unwrap_err().message;
        assert_eq!(message("x +"), "expected a term, but the text ends");
        assert_eq!(message("x = 1"), "expected an operator, found `=`");
        for deep in ["(", "-", "x + ", "c ? x : ", "not(", "c ? "] {
            assert!(message(&format!("{}x", deep.repeat(100_000))).contains("deep"), "{deep}");
        }
    }
}

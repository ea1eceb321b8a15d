//! Terms, checked for their sorts and built as ILR terms.

use super::Problem;
use super::operators::{Operators, Refusal};
use super::scope::{Definition, Scope};
use super::sorts::{Sort, Value};
use super::syntax::{Kind, Sexp, Syntax};
use super::written::{EXISTS, Pace, Written};
use crate::host::Host;
use crate::ilr::{self, Node, Op, TermId, Word};
use crate::ir::MAX_INTEGER_WIDTH;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub(super) type Result<T> = std::result::Result<T, Problem>;

enum Task {
    Evaluate(Sexp),
    /// Its arguments are on the stack of values.
    Apply(Sexp),
    /// The values of this list of bindings are on the stack.
    Bind(Sexp),
    Unbind(Sexp),
    Name(Sexp),
    /// The body of this quantifier is on the stack.
    Quantify(Sexp),
    /// The value on the stack must have the sort that this `as` gives.
    Qualify(Sexp),
}

pub(super) struct Elaborator<'a> {
    pub syntax: &'a Syntax<'a>,
    pub written: Written,
    pub scope: Scope<'a>,
    pub pace: Pace<'a>,
    /// The innermost binding last.
    locals: FxHashMap<&'a str, Vec<Value>>,
}

impl<'a> Elaborator<'a> {
    pub fn new(syntax: &'a Syntax<'a>, host: &'a dyn Host) -> Self {
        let (written, scope, locals) = Default::default();
        Self { syntax, written, scope, pace: Pace::new(host, 1), locals }
    }

    pub fn define(&mut self, symbol: Sexp, definition: Definition) -> Result<()> {
        let name = self.syntax.symbol(symbol)?;
        if definition.parameters.is_empty() && self.written.terms[definition.body.term].op.arity() > 0 {
            self.written.names.push((definition.body.term, name.into()));
        }
        match !matches!(name, "true" | "false") && self.scope.define(name, definition) {
            true => Ok(()),
            false => self.syntax.error(symbol, format!("`{name}` is defined twice")),
        }
    }

    pub fn define_function(&mut self, symbol: Sexp, listed: &[Sexp], sort: Sexp, body: Sexp) -> Result<()> {
        let (sort, parameters) = (self.sort(sort)?, self.bind_variables(listed)?);
        let body = self.term_of_sort(body, sort)?;
        self.define(symbol, Definition { parameters, body })
    }

    fn bind_variables(&mut self, listed: &[Sexp]) -> Result<Vec<Value>> {
        let mut variables = Vec::new();
        for &variable in listed {
            let (name, sort) = self.pair(variable)?;
            let sort = self.sort(sort)?;
            let term = self.written.terms.variable(sort.in_ilr(), name);
            self.written.lines.insert(term, self.syntax.line(variable));
            variables.push((name, sort.of(term)));
        }
        variables.iter().for_each(|&(name, value)| self.locals.entry(name).or_default().push(value));
        Ok(variables.into_iter().map(|it| it.1).collect())
    }

    fn unbind(&mut self, binding: Sexp) -> Result<Value> {
        Ok(self.locals.entry(self.pair(binding)?.0).or_default().pop().expect("it has been bound"))
    }

    fn pair(&self, sexp: Sexp) -> Result<(&'a str, Sexp)> {
        match *self.syntax.items(sexp) {
            [name, second] => Ok((self.syntax.symbol(name)?, second)),
            _ => self.syntax.error(sexp, "expected a name and one more item in parentheses"),
        }
    }

    pub fn width(&self, sexp: Sexp) -> Result<u32> {
        match self.syntax.numeral(sexp)? {
            0 => self.syntax.error(sexp, "a bit-vector has at least one bit"),
            width @ ..=MAX_INTEGER_WIDTH => Ok(width),
            _ => self.too_wide(sexp),
        }
    }

    fn too_wide<T>(&self, sexp: Sexp) -> Result<T> {
        self.syntax.unsupported(sexp, format!("a bit-vector of more than {MAX_INTEGER_WIDTH} bits"))
    }

    pub fn term_of_sort(&mut self, root: Sexp, sort: Sort) -> Result<Value> {
        let value = self.term(root)?;
        self.expect(root, value, sort)
    }

    pub fn term(&mut self, root: Sexp) -> Result<Value> {
        let value = self.run_tasks(root);
        self.locals.clear();
        value
    }

    fn run_tasks(&mut self, root: Sexp) -> Result<Value> {
        let syntax = self.syntax;
        let (mut tasks, mut values) = (vec![Task::Evaluate(root)], Vec::new());
        while let Some(task) = tasks.pop() {
            self.pace.step(self.written.terms.count())?;
            match task {
                Task::Evaluate(sexp) => values.extend(self.evaluate(sexp, &mut tasks)?),
                Task::Apply(sexp) => {
                    let first = values.len() + 1 - syntax.items(sexp).len();
                    let (known, value) = (self.written.terms.count(), self.apply(sexp, &values[first..])?);
                    if value.term.index() >= known {
                        self.written.lines.insert(value.term, syntax.line(sexp));
                    }
                    values.truncate(first);
                    values.push(value);
                }
                Task::Bind(bindings) => {
                    let bound = values.drain(values.len() - syntax.items(bindings).len()..);
                    for (&binding, value) in syntax.items(bindings).iter().zip(bound) {
                        self.locals.entry(self.pair(binding)?.0).or_default().push(value);
                    }
                }
                Task::Unbind(bindings) => {
                    for &binding in syntax.items(bindings) {
                        self.unbind(binding)?;
                    }
                }
                Task::Quantify(sexp) => {
                    let body = values.pop().expect("the body has been evaluated");
                    values.push(self.quantify(sexp, body)?);
                }
                Task::Qualify(sexp) => {
                    let sort = self.sort(syntax.items(sexp)[2])?;
                    self.expect(sexp, values[values.len() - 1], sort)?;
                }
                Task::Name(name) => {
                    self.define(name, Definition { parameters: Vec::new(), body: values[values.len() - 1] })?
                }
            }
        }
        Ok(values[0])
    }

    fn quantify(&mut self, sexp: Sexp, body: Value) -> Result<Value> {
        let &[binder, variables, written_body] = self.syntax.items(sexp) else { unreachable!("it has been matched") };
        let is_universal = self.syntax.spelling(binder) == "forall";
        let negate = |it: &mut Self, term| if is_universal { it.written.terms.make(Op::Not, &[term]) } else { term };
        let mut term = negate(self, self.expect(written_body, body, Sort::Bool)?.term);
        for &variable in self.syntax.items(variables).iter().rev() {
            let variable = self.unbind(variable)?.term;
            term = self.written.terms.intern(Node::new(EXISTS, ilr::Sort::BOOL, 0, &[variable, term]));
        }
        Ok(Sort::Bool.of(negate(self, term)))
    }

    fn expect(&self, sexp: Sexp, value: Value, sort: Sort) -> Result<Value> {
        if value.sort == sort {
            return Ok(value);
        }
        let [has, needed] = [value.sort, sort].map(|it| self.written.sorts.show(it));
        self.syntax.error(sexp, format!("this has the sort {has}, but {needed} is needed"))
    }

    /// The value of a leaf; for anything else, the tasks that will give it.
    fn evaluate(&mut self, sexp: Sexp, tasks: &mut Vec<Task>) -> Result<Option<Value>> {
        let syntax = self.syntax;
        match (syntax.kind(sexp), syntax.form(sexp)) {
            (Kind::Symbol, _) => return self.constant(sexp).map(Some),
            (Kind::Bits, _) => {
                let (prefix, digits) = syntax.spelling(sexp).split_at(2);
                let bits_per_digit = if prefix == "#b" { 1 } else { 4 };
                return self.literal(sexp, digits, 1 << bits_per_digit, digits.len() * bits_per_digit).map(Some);
            }
            (Kind::Numeral | Kind::Other, _) => {
                return syntax.unsupported(sexp, "a number or string that is no bit-vector");
            }
            (_, Some(("_", &[name, width]))) if syntax.spelling(name).starts_with("bv") => {
                return self.literal(name, &syntax.spelling(name)[2..], 10, self.width(width)? as usize).map(Some);
            }
            (_, Some(("let", &[bindings, body]))) if syntax.kind(bindings) == Kind::List => {
                tasks.extend([Task::Unbind(bindings), Task::Evaluate(body), Task::Bind(bindings)]);
                for &binding in syntax.items(bindings).iter().rev() {
                    tasks.push(Task::Evaluate(self.pair(binding)?.1));
                }
            }
            (_, Some(("!", [term, attributes @ ..]))) => {
                let names = attributes.iter().tuple_windows().filter(|&(&key, _)| syntax.spelling(key) == ":named");
                tasks.extend(names.map(|(_, &name)| Task::Name(name)).chain([Task::Evaluate(*term)]));
            }
            (_, Some(("forall" | "exists", &[variables, body]))) if !syntax.items(variables).is_empty() => {
                self.bind_variables(syntax.items(variables))?;
                tasks.extend([Task::Quantify(sexp), Task::Evaluate(body)]);
            }
            (_, Some(("as", &[name, _]))) => tasks.extend([Task::Qualify(sexp), Task::Evaluate(name)]),
            (_, Some((binder @ ("lambda" | "match"), _))) => {
                return syntax.unsupported(sexp, format!("`{binder}`"));
            }
            (_, Some(("let" | "_" | "as" | "forall" | "exists", _))) => return syntax.error(sexp, "expected a term"),
            _ if syntax.items(sexp).len() < 2 => return syntax.error(sexp, "expected a term"),
            _ => {
                let head = syntax.items(sexp)[0];
                tasks.extend(matches!(syntax.form(head), Some(("as", [_, _]))).then_some(Task::Qualify(head)));
                tasks.push(Task::Apply(sexp));
                tasks.extend(syntax.items(sexp)[1..].iter().rev().map(|&argument| Task::Evaluate(argument)));
            }
        }
        Ok(None)
    }

    fn constant(&self, sexp: Sexp) -> Result<Value> {
        let name = self.syntax.symbol(sexp)?;
        match (self.locals.get(name).and_then(|values| values.last()), self.scope.symbols.get(name)) {
            (Some(&value), _) => Ok(value),
            (_, Some(definition)) if definition.parameters.is_empty() => Ok(definition.body),
            (_, Some(_)) => self.syntax.error(sexp, format!("`{name}` needs arguments")),
            _ if name == "true" => Ok(Sort::Bool.of(TermId::TRUE)),
            _ if name == "false" => Ok(Sort::Bool.of(TermId::FALSE)),
            _ => self.syntax.error(sexp, format!("`{name}` is not declared")),
        }
    }

    fn literal(&mut self, sexp: Sexp, digits: &str, radix: u32, width: usize) -> Result<Value> {
        if width.max(digits.len()) > MAX_INTEGER_WIDTH as usize {
            return self.too_wide(sexp);
        }
        let is_plain = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let Some(value) = BigUint::parse_bytes(digits.as_bytes(), radix).filter(|_| is_plain) else {
            return self.syntax.error(sexp, "expected a bit-vector constant, such as `(_ bv5 8)`");
        };
        Ok(Sort::Bits(width as u32).of(self.written.terms.constant(&Word::new(width as u32, value))))
    }

    fn apply(&mut self, sexp: Sexp, arguments: &[Value]) -> Result<Value> {
        let syntax = self.syntax;
        let head = syntax.items(sexp)[0];
        let (name, indices) = match syntax.form(head) {
            Some(("as", &[name, sort])) if syntax.spelling(name) == "const" => {
                let array = self.sort(sort)?;
                let (Some([_, element]), &[value]) = (self.written.sorts.parts(array), arguments) else {
                    return syntax.error(sexp, "a constant array takes the sort of an array and one element");
                };
                self.expect(syntax.items(sexp)[1], value, element)?;
                return Ok(array.of(self.written.terms.make(Op::Repeat, &[value.term])));
            }
            Some(("as", &[name, _])) => (syntax.symbol(name)?, Vec::new()),
            Some(("_", [name, indices @ ..])) => {
                (syntax.symbol(*name)?, indices.iter().map(|&index| syntax.numeral(index)).try_collect()?)
            }
            _ => (syntax.symbol(head)?, Vec::new()),
        };
        if let Some(definition) = self.scope.symbols.get(name).filter(|_| indices.is_empty()) {
            return self.expand(sexp, &definition.clone(), arguments);
        }
        match (Operators { terms: &mut self.written.terms, sorts: &self.written.sorts })
            .apply(name, &indices, arguments)
        {
            Ok(value) => Ok(value),
            Err(Refusal::TooWide) => self.too_wide(sexp),
            Err(Refusal::NoSuchFunction)
                if matches!(name, "bv2nat" | "bv2int" | "ubv_to_int" | "sbv_to_int" | "int2bv" | "int_to_bv") =>
            {
                syntax.unsupported(head, format!("`{name}`, which needs integers"))
            }
            Err(Refusal::NoSuchFunction) => syntax.error(head, format!("there is no function `{name}`")),
            Err(Refusal::Takes(wanted)) => {
                let given = arguments.iter().take(6).map(|it| self.written.sorts.show(it.sort)).join(", ");
                syntax.error(sexp, format!("`{name}` takes {wanted}, but is given {given}"))
            }
        }
    }

    /// The body of a function with the arguments in place of its parameters.
    fn expand(
        &mut self,
        call: Sexp,
        Definition { parameters, body }: &Definition,
        arguments: &[Value],
    ) -> Result<Value> {
        if parameters.len() != arguments.len() {
            let (wanted, given) = (parameters.len(), arguments.len());
            return self.syntax.error(call, format!("this function has {wanted} parameters, but is given {given}"));
        }
        let mut pairs = Vec::new();
        for ((parameter, &argument), &sexp) in parameters.iter().zip(arguments).zip(&self.syntax.items(call)[1..]) {
            pairs.push((parameter.term, self.expect(sexp, argument, parameter.sort)?.term));
        }
        Ok(body.sort.of(self.written.replace(body.term, &pairs, &mut self.pace)?))
    }
}

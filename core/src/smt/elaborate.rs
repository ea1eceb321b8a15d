//! Commands and terms, checked for their sorts and built as ILR terms.

use super::operators::{Equation, Operators, Refusal};
use super::sorts::{Scalar, Sort, Value};
use super::syntax::{Kind, Script, Sexp};
use super::{Declaration, Problem};
use crate::host::{self, Host, Stage};
use crate::ilr::{Op, TermId, Terms, Word};
use crate::ir::MAX_INTEGER_WIDTH;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// Functions that call each other can double the formula at each step.
const MOST_TERMS: usize = 1 << 23;

type Result<T> = std::result::Result<T, Problem>;

#[derive(Clone)]
struct Definition {
    /// Variables that stand for the arguments. They are older than any term that mentions them.
    parameters: Vec<Value>,
    body: Value,
}

enum Task {
    Evaluate(Sexp),
    /// Its arguments are on the stack of values.
    Apply(Sexp),
    /// The values of this list of bindings are on the stack.
    Bind(Sexp),
    Unbind(Sexp),
    Name(Sexp),
}

pub(super) struct Elaborator<'a> {
    script: &'a Script<'a>,
    terms: &'a mut Terms,
    host: &'a dyn Host,
    sorts: FxHashMap<&'a str, Sort>,
    globals: FxHashMap<&'a str, Definition>,
    /// The innermost binding last.
    locals: FxHashMap<&'a str, Vec<Value>>,
    steps: usize,
    pub declarations: Vec<Declaration>,
    pub assertions: Vec<TermId>,
    pub equations: Vec<Equation>,
    /// Where each term was first written.
    pub origins: FxHashMap<TermId, Sexp>,
    pub names: Vec<(TermId, String)>,
}

impl<'a> Elaborator<'a> {
    pub fn run(script: &'a Script<'a>, terms: &'a mut Terms, host: &'a dyn Host) -> Result<Self> {
        let truth = |term| Definition { parameters: Vec::new(), body: Sort::BOOL.of(term) };
        let mut this = Self {
            script,
            terms,
            host,
            sorts: FxHashMap::from_iter([("Bool", Sort::BOOL)]),
            globals: FxHashMap::from_iter([("true", truth(TermId::TRUE)), ("false", truth(TermId::FALSE))]),
            locals: FxHashMap::default(),
            steps: 0,
            declarations: Vec::new(),
            assertions: Vec::new(),
            equations: Vec::new(),
            origins: FxHashMap::default(),
            names: Vec::new(),
        };
        let mut asked = false;
        for &command in &script.commands {
            let Some((name, operands)) = script.form(command) else {
                return script.error(command, "expected a command, such as `(assert ...)`");
            };
            match name {
                "exit" => break,
                "set-logic" | "set-info" | "set-option" | "echo" => {}
                _ if name.starts_with("get-") => {}
                "check-sat" | "check-sat-assuming" if asked => {
                    return script.unsupported(command, "a second `check-sat`");
                }
                // Nothing after the question can change its answer.
                _ if asked => {}
                _ => this.command(command, name, operands)?,
            }
            asked |= name.starts_with("check-sat");
        }
        Ok(this)
    }

    fn command(&mut self, command: Sexp, name: &str, operands: &[Sexp]) -> Result<()> {
        let script = self.script;
        let is_list = |sexp| script.kind(sexp) == Kind::List;
        match (name, operands) {
            ("check-sat", []) | ("push", [] | [_]) => Ok(()),
            ("assert", &[term]) => self.assert(term),
            ("check-sat-assuming", &[list]) if is_list(list) => {
                script.items(list).iter().try_for_each(|&it| self.assert(it))
            }
            ("declare-fun", &[_, parameters, _]) if !script.items(parameters).is_empty() => {
                script.unsupported(command, "an uninterpreted function")
            }
            ("declare-fun", &[symbol, parameters, sort]) if is_list(parameters) => self.declare(symbol, sort),
            ("declare-const", &[symbol, sort]) => self.declare(symbol, sort),
            ("define-fun", &[symbol, parameters, sort, body]) if is_list(parameters) => {
                self.define_function(symbol, script.items(parameters), sort, body)
            }
            ("define-const", &[symbol, sort, body]) => self.define_function(symbol, &[], sort, body),
            ("define-sort", &[symbol, parameters, sort])
                if is_list(parameters) && script.items(parameters).is_empty() =>
            {
                match self.sorts.insert(script.symbol(symbol)?, self.sort(sort)?) {
                    Some(_) => script.error(symbol, "this sort is defined twice"),
                    None => Ok(()),
                }
            }
            ("define-sort", [_, _, _]) => script.unsupported(command, "a sort with parameters"),
            ("pop" | "reset" | "reset-assertions" | "declare-sort" | "declare-datatype" | "declare-datatypes", _)
            | ("define-fun-rec" | "define-funs-rec" | "declare-sort-parameter", _) => {
                script.unsupported(command, format!("the command `{name}`"))
            }
            ("check-sat" | "check-sat-assuming" | "push" | "assert" | "declare-fun" | "declare-const", _)
            | ("define-fun" | "define-const" | "define-sort", _) => {
                script.error(command, format!("these are not the operands that `{name}` takes"))
            }
            _ => script.error(script.items(command)[0], format!("there is no command `{name}`")),
        }
    }

    fn assert(&mut self, sexp: Sexp) -> Result<()> {
        let term = self.term_of_sort(sexp, Sort::BOOL)?.term;
        self.assertions.push(term);
        Ok(())
    }

    fn declare(&mut self, symbol: Sexp, sort: Sexp) -> Result<()> {
        let (name, sort) = (self.script.symbol(symbol)?, self.sort(sort)?);
        let value = sort.of(self.terms.variable(sort.in_ilr(), name));
        self.origins.insert(value.term, symbol);
        self.declarations.push(Declaration { name: self.script.spelling(symbol).into(), value });
        self.define(symbol, Definition { parameters: Vec::new(), body: value })
    }

    fn define(&mut self, symbol: Sexp, definition: Definition) -> Result<()> {
        let name = self.script.symbol(symbol)?;
        if definition.parameters.is_empty() && self.terms[definition.body.term].op.arity() > 0 {
            self.names.push((definition.body.term, name.into()));
        }
        match self.globals.insert(name, definition) {
            Some(_) => self.script.error(symbol, format!("`{name}` is defined twice")),
            None => Ok(()),
        }
    }

    fn define_function(&mut self, symbol: Sexp, listed: &[Sexp], sort: Sexp, body: Sexp) -> Result<()> {
        let mut parameters = Vec::new();
        for &parameter in listed {
            let (name, sort) = self.pair(parameter)?;
            let sort = self.sort(sort)?;
            parameters.push(sort.of(self.terms.variable(sort.in_ilr(), name)));
            self.locals.entry(name).or_default().extend(parameters.last());
        }
        let equations = self.equations.len();
        let value = self.term_of_sort(body, self.sort(sort)?)?;
        if !listed.is_empty() && self.equations.len() > equations {
            return self.script.unsupported(body, "equality between arrays in a function with parameters");
        }
        self.locals.clear();
        self.define(symbol, Definition { parameters, body: value })
    }

    fn pair(&self, sexp: Sexp) -> Result<(&'a str, Sexp)> {
        match *self.script.items(sexp) {
            [name, second] => Ok((self.script.symbol(name)?, second)),
            _ => self.script.error(sexp, "expected a name and one more item in parentheses"),
        }
    }

    fn sort(&self, sexp: Sexp) -> Result<Sort> {
        let Some(("Array", &[index, element])) = self.script.form(sexp) else { return self.plain_sort(sexp) };
        match (self.plain_sort(index)?, self.plain_sort(element)?) {
            (Sort::Scalar(Scalar::Bits(65..)), _) => self.script.unsupported(index, "an index of more than 64 bits"),
            (Sort::Scalar(index), Sort::Scalar(element)) => Ok(Sort::Array { index, element }),
            _ => self.script.unsupported(sexp, "an array of arrays"),
        }
    }

    fn plain_sort(&self, sexp: Sexp) -> Result<Sort> {
        let script = self.script;
        match script.form(sexp) {
            Some(("_", &[name, width])) if script.spelling(name) == "BitVec" => Ok(Sort::bits(self.width(width)?)),
            Some(("Array", [_, _])) => script.unsupported(sexp, "an array of arrays"),
            Some(_) => script.unsupported(sexp, "a sort outside QF_ABV"),
            None => match script.symbol(sexp)? {
                name if self.sorts.contains_key(name) => Ok(self.sorts[name]),
                name @ ("Int" | "Real" | "String" | "RegLan" | "RoundingMode" | "Float16" | "Float32" | "Float64") => {
                    script.unsupported(sexp, format!("the sort `{name}`"))
                }
                name => script.error(sexp, format!("there is no sort `{name}`")),
            },
        }
    }

    fn width(&self, sexp: Sexp) -> Result<u32> {
        match self.script.numeral(sexp)? {
            0 => self.script.error(sexp, "a bit-vector has at least one bit"),
            width @ ..=MAX_INTEGER_WIDTH => Ok(width),
            _ => self.too_wide(sexp),
        }
    }

    fn too_wide<T>(&self, sexp: Sexp) -> Result<T> {
        self.script.unsupported(sexp, format!("a bit-vector of more than {MAX_INTEGER_WIDTH} bits"))
    }

    fn term_of_sort(&mut self, root: Sexp, sort: Sort) -> Result<Value> {
        let script = self.script;
        let (mut tasks, mut values) = (vec![Task::Evaluate(root)], Vec::new());
        while let Some(task) = tasks.pop() {
            self.tick(root)?;
            match task {
                Task::Evaluate(sexp) => values.extend(self.evaluate(sexp, &mut tasks)?),
                Task::Apply(sexp) => {
                    let first = values.len() + 1 - script.items(sexp).len();
                    let value = self.apply(sexp, &values[first..])?;
                    self.origins.entry(value.term).or_insert(sexp);
                    values.truncate(first);
                    values.push(value);
                }
                Task::Bind(bindings) => {
                    let bound = values.drain(values.len() - script.items(bindings).len()..);
                    for (&binding, value) in script.items(bindings).iter().zip(bound) {
                        self.locals.entry(self.pair(binding)?.0).or_default().push(value);
                    }
                }
                Task::Unbind(bindings) => {
                    for &binding in script.items(bindings) {
                        self.locals.entry(self.pair(binding)?.0).or_default().pop();
                    }
                }
                Task::Name(name) => {
                    self.define(name, Definition { parameters: Vec::new(), body: values[values.len() - 1] })?
                }
            }
        }
        self.expect(root, values[0], sort)
    }

    fn expect(&self, sexp: Sexp, value: Value, sort: Sort) -> Result<Value> {
        match value.sort == sort {
            true => Ok(value),
            false => self.script.error(sexp, format!("this has the sort {}, but {sort} is needed", value.sort)),
        }
    }

    fn tick(&mut self, at: Sexp) -> Result<()> {
        self.steps += 1;
        if self.terms.count() > MOST_TERMS {
            return self.script.unsupported(at, format!("a formula of more than {MOST_TERMS} terms"));
        }
        if self.steps.is_multiple_of(1 << 14) {
            host::poll(self.host, Stage::Encode, self.terms.count())?;
        }
        Ok(())
    }

    /// The value of a leaf; for anything else, the tasks that will give it.
    fn evaluate(&mut self, sexp: Sexp, tasks: &mut Vec<Task>) -> Result<Option<Value>> {
        let script = self.script;
        match (script.kind(sexp), script.form(sexp)) {
            (Kind::Symbol, _) => return self.constant(sexp).map(Some),
            (Kind::Bits, _) => {
                let (prefix, digits) = script.spelling(sexp).split_at(2);
                let bits_per_digit = if prefix == "#b" { 1 } else { 4 };
                return self.literal(sexp, digits, 1 << bits_per_digit, digits.len() * bits_per_digit).map(Some);
            }
            (Kind::Numeral | Kind::Other, _) => {
                return script.unsupported(sexp, "a number or string that is no bit-vector");
            }
            (_, Some(("_", &[name, width]))) if script.spelling(name).starts_with("bv") => {
                return self.literal(name, &script.spelling(name)[2..], 10, self.width(width)? as usize).map(Some);
            }
            (_, Some(("let", &[bindings, body]))) if script.kind(bindings) == Kind::List => {
                tasks.extend([Task::Unbind(bindings), Task::Evaluate(body), Task::Bind(bindings)]);
                for &binding in script.items(bindings).iter().rev() {
                    tasks.push(Task::Evaluate(self.pair(binding)?.1));
                }
            }
            (_, Some(("!", [term, attributes @ ..]))) => {
                let names = attributes.iter().tuple_windows().filter(|&(&key, _)| script.spelling(key) == ":named");
                tasks.extend(names.map(|(_, &name)| Task::Name(name)).chain([Task::Evaluate(*term)]));
            }
            (_, Some((binder @ ("forall" | "exists" | "lambda" | "match"), _))) => {
                return script.unsupported(sexp, format!("`{binder}`"));
            }
            (_, Some(("let" | "_" | "as", _))) => return script.error(sexp, "expected a term"),
            _ if script.items(sexp).len() < 2 => return script.error(sexp, "expected a term"),
            _ => {
                tasks.push(Task::Apply(sexp));
                tasks.extend(script.items(sexp)[1..].iter().rev().map(|&argument| Task::Evaluate(argument)));
            }
        }
        Ok(None)
    }

    fn constant(&self, sexp: Sexp) -> Result<Value> {
        let name = self.script.symbol(sexp)?;
        match (self.locals.get(name).and_then(|values| values.last()), self.globals.get(name)) {
            (Some(&value), _) => Ok(value),
            (_, Some(definition)) if definition.parameters.is_empty() => Ok(definition.body),
            (_, Some(_)) => self.script.error(sexp, format!("`{name}` needs arguments")),
            _ => self.script.error(sexp, format!("`{name}` is not declared")),
        }
    }

    fn literal(&mut self, sexp: Sexp, digits: &str, radix: u32, width: usize) -> Result<Value> {
        if width.max(digits.len()) > MAX_INTEGER_WIDTH as usize {
            return self.too_wide(sexp);
        }
        let is_plain = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let Some(value) = BigUint::parse_bytes(digits.as_bytes(), radix).filter(|_| is_plain) else {
            return self.script.error(sexp, "expected a bit-vector constant, such as `(_ bv5 8)`");
        };
        Ok(Sort::bits(width as u32).of(self.terms.constant(&Word::new(width as u32, value))))
    }

    fn apply(&mut self, sexp: Sexp, arguments: &[Value]) -> Result<Value> {
        let script = self.script;
        let head = script.items(sexp)[0];
        let (name, indices) = match script.form(head) {
            Some(("as", &[name, sort])) if script.spelling(name) == "const" => {
                let (array @ Sort::Array { element, .. }, &[value]) = (self.sort(sort)?, arguments) else {
                    return script.error(sexp, "a constant array takes the sort of an array and one element");
                };
                self.expect(script.items(sexp)[1], value, Sort::Scalar(element))?;
                return Ok(array.of(self.terms.make(Op::Repeat, &[value.term])));
            }
            Some(("_", [name, indices @ ..])) => {
                (script.symbol(*name)?, indices.iter().map(|&index| script.numeral(index)).try_collect()?)
            }
            _ => (script.symbol(head)?, Vec::new()),
        };
        if let Some(definition) = self.globals.get(name).filter(|_| indices.is_empty()) {
            return self.expand(sexp, &definition.clone(), arguments);
        }
        match (Operators { terms: self.terms, equations: &mut self.equations }).apply(name, &indices, arguments) {
            Ok(value) => Ok(value),
            Err(Refusal::TooWide) => self.too_wide(sexp),
            Err(Refusal::NoSuchFunction) if matches!(name, "bv2nat" | "bv2int" | "ubv_to_int" | "sbv_to_int") => {
                script.unsupported(head, format!("`{name}`, which gives an integer"))
            }
            Err(Refusal::NoSuchFunction) => script.error(head, format!("there is no function `{name}` in QF_ABV")),
            Err(Refusal::Takes(wanted)) => {
                let given = arguments.iter().take(6).map(|it| it.sort).join(", ");
                script.error(sexp, format!("`{name}` takes {wanted}, but is given {given}"))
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
            return self.script.error(call, format!("this function has {wanted} parameters, but is given {given}"));
        }
        let mut copies = FxHashMap::default();
        for ((parameter, &argument), &sexp) in parameters.iter().zip(arguments).zip(&self.script.items(call)[1..]) {
            copies.insert(parameter.term, self.expect(sexp, argument, parameter.sort)?.term);
        }
        let copy = |copies: &FxHashMap<_, _>, term| {
            if term < parameters[0].term { Some(term) } else { copies.get(&term).copied() }
        };
        let mut stack = vec![body.term];
        while let Some(&term) = stack.last() {
            self.tick(call)?;
            let node = self.terms[term];
            if copy(&copies, term).is_some() {
                stack.pop();
            } else if let Some(&missing) = node.operands().iter().find(|&&it| copy(&copies, it).is_none()) {
                stack.push(missing);
            } else {
                let node = node.map_operands(|it| copy(&copies, it).expect("its operands are done"));
                copies.insert(term, self.terms.intern(node));
            }
        }
        Ok(body.sort.of(copy(&copies, body.term).expect("the body is done last")))
    }
}

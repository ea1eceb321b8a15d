//! The commands of a script, carried out as far as to say what each `check-sat` asks.

use super::elaborate::{Elaborator, Result};
use super::scope::{Declaration, Definition, Fact, Facts, SortDefinition, Top};
use super::sorts::{Sort, Value};
use super::syntax::{Kind, Sexp, Syntax};
use super::written::Written;
use super::{Problem, Unsupported};
use crate::host::Host;
use crate::ilr::{self, Node, Op};
use itertools::Itertools;

/// The value of a function is nested once for each.
const MOST_PARAMETERS: usize = 64;

pub(crate) struct Query {
    pub line: u32,
    pub(super) top: Top,
    /// Whether `get-model` follows.
    pub wants_model: bool,
    /// The terms of each `get-value` that follows: as written, and read or why not.
    pub(super) wanted: Vec<Vec<(String, std::result::Result<Value, String>)>>,
}

struct Commands<'a> {
    elaborator: Elaborator<'a>,
    queries: Vec<Query>,
    /// Whether the last query's model still stands.
    has_model: bool,
}

/// A script with no `check-sat` is asked about at its end.
pub(super) fn run(syntax: &Syntax, host: &dyn Host) -> Result<(Written, Facts, Vec<Query>)> {
    let mut this = Commands { elaborator: Elaborator::new(syntax, host), queries: Vec::new(), has_model: false };
    let name_of = |command| syntax.form(command).map_or("", |it| it.0);
    let commands = syntax.commands.split(|&it| name_of(it) == "exit").next().unwrap_or_default();
    let last_query = commands.iter().rfind(|&&it| name_of(it).starts_with("check-sat"));
    for &command in commands {
        let Some((name, operands)) = syntax.form(command) else {
            return syntax.error(command, "expected a command, such as `(assert ...)`");
        };
        this.elaborator.pace.line = syntax.line(command);
        match this.command(command, name, operands) {
            Err(Problem::Unsupported(obstacle)) => this.elaborator.scope.add(Fact::Obstacle(obstacle)),
            // Nothing after the last question can change an answer.
            Err(Problem::Malformed(_)) if last_query.is_some_and(|&last| command > last) => {}
            other => other?,
        }
    }
    if this.queries.is_empty() {
        this.ask(&[])?;
    }
    Ok((this.elaborator.written, this.elaborator.scope.facts, this.queries))
}

impl Commands<'_> {
    fn command(&mut self, command: Sexp, name: &str, operands: &[Sexp]) -> Result<()> {
        let (syntax, scope) = (self.elaborator.syntax, &mut self.elaborator.scope);
        let is_list = |sexp| syntax.kind(sexp) == Kind::List;
        let count = || operands.first().map_or(Ok(1), |&it| syntax.numeral(it));
        self.has_model &= !matches!(name, "assert" | "reset" | "reset-assertions");
        match (name, operands) {
            ("set-option", &[option, value])
                if matches!(syntax.spelling(option), ":global-declarations" | ":global-decls") =>
            {
                scope.keeps_declarations = syntax.spelling(value) == "true";
            }
            ("get-model", _) => self.queries.last_mut().into_iter().for_each(|it| it.wants_model |= self.has_model),
            ("get-value", &[list]) if self.has_model => self.want(syntax.items(list))?,
            ("set-logic" | "set-info" | "set-option" | "echo", _) => {}
            _ if name.starts_with("get-") => {}
            ("check-sat", []) | ("check-sat-using", _) => self.ask(&[])?,
            ("check-sat-assuming", &[list]) if is_list(list) => self.ask(syntax.items(list))?,
            ("push", [] | [_]) => scope.push(count()?),
            ("pop", [] | [_]) if scope.pop(count()?) => {}
            ("pop", [] | [_]) => return syntax.error(command, "this pops more levels than have been pushed"),
            ("reset", []) => scope.reset(),
            ("reset-assertions", []) => scope.reset_assertions(),
            _ if scope.is_obstructed() && !name.starts_with("check-sat") => {}
            ("assert", &[term]) => self.assert(term)?,
            ("declare-fun", &[symbol, parameters, sort]) if is_list(parameters) => {
                self.declare(symbol, syntax.items(parameters), sort)?;
            }
            ("declare-const", &[symbol, sort]) => self.declare(symbol, &[], sort)?,
            ("define-fun", &[symbol, parameters, sort, body]) if is_list(parameters) => {
                self.elaborator.define_function(symbol, syntax.items(parameters), sort, body)?;
            }
            ("define-const", &[symbol, sort, body]) => self.elaborator.define_function(symbol, &[], sort, body)?,
            ("define-sort", &[symbol, parameters, sort]) if is_list(parameters) => {
                let definition = match syntax.items(parameters) {
                    [] => SortDefinition::Plain(self.elaborator.sort(sort)?),
                    names => SortDefinition::Parametric(names.iter().map(|&it| syntax.symbol(it)).try_collect()?, sort),
                };
                self.elaborator.define_sort(symbol, definition)?;
            }
            ("declare-sort", &[_, arity]) if syntax.numeral(arity)? > 0 => {
                return syntax.unsupported(command, "a declared sort with parameters");
            }
            ("declare-sort", &[symbol] | &[symbol, _]) => {
                let sort = self.elaborator.written.sorts.declare(syntax.spelling(symbol));
                let Some(sort) = sort else { return syntax.unsupported(command, "too many sorts") };
                self.elaborator.define_sort(symbol, SortDefinition::Plain(sort))?;
            }
            ("declare-datatype" | "declare-datatypes" | "define-fun-rec" | "define-funs-rec", _)
            | ("declare-sort-parameter" | "minimize" | "maximize" | "assert-soft", _) => {
                return syntax.unsupported(command, format!("the command `{name}`"));
            }
            ("check-sat" | "check-sat-assuming" | "push" | "pop" | "reset" | "reset-assertions" | "assert", _)
            | ("declare-fun" | "declare-const" | "declare-sort" | "define-fun" | "define-const" | "define-sort", _) => {
                return syntax.error(command, format!("these are not the operands that `{name}` takes"));
            }
            _ => return syntax.error(syntax.items(command)[0], format!("there is no command `{name}`")),
        }
        Ok(())
    }

    fn assert(&mut self, sexp: Sexp) -> Result<()> {
        let term = self.elaborator.term_of_sort(sexp, Sort::Bool)?.term;
        self.elaborator.scope.add(Fact::Assertion(term));
        Ok(())
    }

    fn ask(&mut self, assumptions: &[Sexp]) -> Result<()> {
        let below = self.elaborator.scope.top;
        for &assumption in assumptions {
            if !self.elaborator.scope.is_obstructed() {
                match self.assert(assumption) {
                    Err(Problem::Unsupported(obstacle)) => self.elaborator.scope.add(Fact::Obstacle(obstacle)),
                    other => other?,
                }
            }
        }
        let top = std::mem::replace(&mut self.elaborator.scope.top, below);
        self.queries.push(Query { line: self.elaborator.pace.line, top, wants_model: false, wanted: Vec::new() });
        self.has_model = true;
        Ok(())
    }

    /// A term that cannot be read has no value, and does the answer no harm.
    fn want(&mut self, terms: &[Sexp]) -> Result<()> {
        let mut wanted = Vec::new();
        for &sexp in terms {
            let value = match self.elaborator.term(sexp) {
                Ok(value) => Ok(value),
                Err(Problem::Malformed(error)) => Err(error.to_string()),
                Err(Problem::Unsupported(Unsupported { line, construct })) => {
                    Err(format!("line {line} has what Unspool cannot evaluate: {construct}"))
                }
                Err(interrupt) => return Err(interrupt),
            };
            wanted.push((self.elaborator.syntax.spelling(sexp).into(), value));
        }
        self.queries.last_mut().expect("only a query gives a model").wanted.push(wanted);
        Ok(())
    }

    fn declare(&mut self, symbol: Sexp, listed: &[Sexp], result: Sexp) -> Result<()> {
        let (syntax, elaborator) = (self.elaborator.syntax, &mut self.elaborator);
        if listed.len() > MOST_PARAMETERS {
            return syntax.unsupported(symbol, format!("a function with more than {MOST_PARAMETERS} parameters"));
        }
        let sorts: Vec<Sort> = listed.iter().map(|&it| elaborator.sort(it)).try_collect()?;
        let (name, result) = (syntax.symbol(symbol)?, elaborator.sort(result)?);
        let terms = &mut elaborator.written.terms;
        let sort_after = |given| if given == sorts.len() { result.in_ilr() } else { ilr::Sort::Contents };
        let variable = terms.variable(sort_after(0), name);
        let parameters = Vec::from_iter(sorts.iter().map(|sort| sort.of(terms.variable(sort.in_ilr(), name))));
        let body = parameters.iter().zip(1..).fold(variable, |array, (index, given)| {
            let parameter = if let Sort::Array(number) = index.sort { number } else { u16::MAX };
            terms.intern(Node::new(Op::Get, sort_after(given), parameter, &[array, index.term]))
        });
        elaborator.written.lines.insert(variable, syntax.line(symbol));
        let name = syntax.spelling(symbol).into();
        elaborator.scope.add(Fact::Declaration(Declaration { name, variable, parameters: sorts, result }));
        elaborator.define(symbol, Definition { parameters, body: result.of(body) })
    }
}

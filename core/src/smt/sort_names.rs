//! Sorts as a script writes them.

use super::elaborate::{Elaborator, Result};
use super::scope::SortDefinition;
use super::sorts::Sort;
use super::syntax::Sexp;

/// Sorts and values are walked recursively.
const DEEPEST: usize = 16;

const OTHER_THEORIES: &str =
    "Int Real String RegLan RoundingMode Float16 Float32 Float64 Float128 FloatingPoint Seq Set List";

impl<'a> Elaborator<'a> {
    pub fn define_sort(&mut self, symbol: Sexp, definition: SortDefinition<'a>) -> Result<()> {
        let name = self.syntax.symbol(symbol)?;
        match name != "Bool" && self.scope.define_sort(name, definition) {
            true => Ok(()),
            false => self.syntax.error(symbol, "this sort is defined twice"),
        }
    }

    pub fn sort(&mut self, sexp: Sexp) -> Result<Sort> {
        self.sort_with(sexp, &[], 0)
    }

    fn sort_with(&mut self, sexp: Sexp, parameters: &[(&str, Sort)], depth: usize) -> Result<Sort> {
        let syntax = self.syntax;
        let too_deep = || syntax.unsupported(sexp, format!("a sort that is nested more than {DEEPEST} deep"));
        if depth > DEEPEST {
            return too_deep();
        }
        self.pace.step(0)?;
        let (name, listed) = match (syntax.form(sexp), syntax.items(sexp)) {
            (Some(("_", &[name, width])), _) if syntax.spelling(name) == "BitVec" => {
                return Ok(Sort::Bits(self.width(width)?));
            }
            (Some(("_", _)), _) => return syntax.unsupported(sexp, "a sort other than bit-vectors and arrays"),
            (_, [name, listed @ ..]) => (syntax.symbol(*name)?, listed),
            _ => (syntax.symbol(sexp)?, &[][..]),
        };
        let mut arguments = Vec::new();
        for &argument in listed {
            arguments.push(self.sort_with(argument, parameters, depth + 1)?);
        }
        let parameter = parameters.iter().find(|it| it.0 == name).map(|it| SortDefinition::Plain(it.1));
        match (parameter.or_else(|| self.scope.sorts.get(name).cloned()), name, &arguments[..]) {
            (Some(SortDefinition::Plain(sort)), _, []) => Ok(sort),
            (Some(SortDefinition::Parametric(names, body)), ..) if names.len() == arguments.len() => {
                self.sort_with(body, &Vec::from_iter(names.into_iter().zip(arguments)), depth + 1)
            }
            (None, "Bool", []) => Ok(Sort::Bool),
            (None, "Array", [Sort::Array(_), _]) => syntax.unsupported(sexp, "an array whose index is an array"),
            (None, "Array", &[_, element]) if self.written.sorts.levels(element).0.len() == DEEPEST => too_deep(),
            (None, "Array", &[index, element]) => {
                self.written.sorts.array(index, element).map_or_else(|| syntax.unsupported(sexp, "too many sorts"), Ok)
            }
            (None, "Array", [_, _, ..]) => syntax.unsupported(sexp, "an array with several indices"),
            (Some(_), ..) | (_, "Array" | "Bool", _) => {
                syntax.error(sexp, format!("these are not the parameters that the sort `{name}` takes"))
            }
            _ if OTHER_THEORIES.split(' ').any(|it| it == name) => {
                syntax.unsupported(sexp, format!("the sort `{name}`"))
            }
            _ => syntax.error(sexp, format!("there is no sort `{name}`")),
        }
    }
}

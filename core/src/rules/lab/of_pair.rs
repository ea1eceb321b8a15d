//! A pair `@src` and `@tgt` of straight-line integer code as a rule, which holds exactly if the pair is right.
//!
//! A rule speaks of values alone. What keeps `@src` defined and free of poison becomes its conditions. That `@tgt` is then
//! defined and free of poison too is proved here, since the rule cannot say it.

use super::as_pair::CONSTANT;
use super::meaning::{Demand, Meaning, Refusal, Value, meaning};
use super::spelling::Speller;
use crate::host::Host;
use crate::ilr::{Op, Sort, TermId, Terms};
use crate::ir::{self, Function, FunctionId, Module, ParseError, Type};
use crate::rewrite::language::{Draft, parse_rules};
use crate::rules::prove::can_hold;
use itertools::Itertools;

/// Beyond it a rule would be too long anyway.
const MOST_INSTRUCTIONS: usize = 200;

/// The sides and conditions of the rule, or why there is none. `None` if the text is IR, but has no such functions.
pub fn of_pair(text: &str, host: &dyn Host) -> Result<Option<String>, ParseError> {
    let module = ir::parse(text, host)?;
    let defined = |name| module.function_named(name).filter(|&id| module.functions[id].has_body());
    let Some(pair) = defined("src").zip(defined("tgt")) else { return Ok(None) };
    let rule = translate(&module, pair.into(), host);
    rule.map(Some).map_err(|(span, why)| ParseError::new(text, span.start as usize..span.end as usize, why))
}

/// The widths of its parameters and its result.
fn signature(module: &Module, function: &Function) -> Result<Vec<u32>, Refusal> {
    let types = function.registers[..function.parameters.len()].iter().map(|it| it.ty).chain([function.result]);
    let widths = types.map(|ty| if let Type::Int(width) = module.types[ty] { Some(width) } else { None });
    match widths.collect() {
        None => Err((function.span, "a rule cannot say this: it has only integers".into())),
        _ if function.instructions().count() > MOST_INSTRUCTIONS => {
            Err((function.span, "this is too long for a rule".into()))
        }
        Some(widths) => Ok(widths),
    }
}

fn translate(module: &Module, pair: [FunctionId; 2], host: &dyn Host) -> Result<String, Refusal> {
    let [source, target] = pair.map(|id| &module.functions[id]);
    let (mut terms, mut widths) = (Terms::default(), signature(module, source)?);
    if widths != signature(module, target)? {
        return Err((target.span, "`@src` and `@tgt` differ in their parameters or their result".into()));
    }
    widths.pop();
    let mut variables: Vec<(TermId, String)> = Vec::new();
    for (index, (width, parameter)) in widths.into_iter().zip(&source.registers).enumerate() {
        let given = parameter.name.strip_prefix(CONSTANT).map_or(parameter.name.clone(), |name| format!("#{name}"));
        let is_free = |name: &String| {
            let read = Draft::read(&format!("not({name}) => {name}"));
            read.is_some_and(|it| it.rule.variables.iter().map(|it| &it.name).eq([name]))
                && variables.iter().all(|known| known.1 != *name)
        };
        let name = [given].into_iter().chain((index..).map(|number| format!("x{number}"))).find(is_free);
        variables.push((terms.variable(Sort::bits(width), ""), name.expect("there is always another number")));
    }
    let read = |terms: &mut Terms, may_be_poison: bool| {
        let argument = |&(term, _): &(TermId, _)| {
            let holds = terms.variable(Sort::BOOL, "");
            let demand = Demand { holds, cause: "function, given a parameter that is poison,", span: target.span };
            Value { term, overflows: None, demands: Vec::from_iter(may_be_poison.then_some(demand)) }
        };
        let arguments = variables.iter().map(argument).collect_vec();
        Ok([meaning(module, pair[0], &arguments, terms)?, meaning(module, pair[1], &arguments, terms)?])
    };
    let [old, new] = read(&mut terms, true)?;
    check_target(&old, &new, &mut terms, host)?;

    let [old, new] = read(&mut terms, false)?;
    let (left, mut conditions) = (old.result.term, Vec::new());
    for holds in old.demands.iter().chain(&old.result.demands).map(|demand| demand.holds) {
        let question = [&conditions[..], &[terms.make(Op::Not, &[holds])]].concat();
        conditions.extend((can_hold(&terms, &question, host) != Some(false)).then_some(holds));
    }
    let refuse = |why: String| Err((source.span, why));
    if terms[left].op.arity() == 0 {
        return refuse("`@src` computes nothing, and the left side of a rule must apply an operator".into());
    }
    let (bound, used) = (terms.cone([left]), terms.cone(conditions.iter().copied().chain([new.result.term])));
    if let Some((_, name)) = variables.iter().find(|it| used.contains(&it.0) && !bound.contains(&it.0)) {
        return refuse(format!(
            "the result of `@src` does not use `{name}`, and a rule has only the variables of its left side"
        ));
    }
    let mut speller = Speller::new(&terms, &variables);
    let parts: Option<Vec<String>> =
        [left, new.result.term].iter().chain(&conditions).map(|&it| speller.spell(it)).collect();
    let Some(parts) = parts else { return refuse("this is too long for a rule".into()) };
    let body = format!(
        "{} => {}{}{}",
        parts[0],
        parts[1],
        if conditions.is_empty() { "" } else { "\n  if " },
        parts[2..].join(", ")
    );
    match parse_rules(&format!("rule pair: {body}"), "") {
        Ok(_) => Ok(body),
        Err(error) => refuse(format!("this is too much for a rule: {}", error.message)),
    }
}

fn check_target(source: &Meaning, target: &Meaning, terms: &mut Terms, host: &dyn Host) -> Result<(), Refusal> {
    let mut given = Vec::new();
    let stages = [
        (&source.demands, &target.demands, "be undefined"),
        (&source.result.demands, &target.result.demands, "give poison"),
    ];
    for (met, demands, fault) in stages {
        given.extend(met.iter().map(|demand| demand.holds));
        for Demand { holds, cause, span } in demands {
            let question = [&given[..], &[terms.make(Op::Not, &[*holds])]].concat();
            let why = match can_hold(terms, &question, host) {
                Some(false) => continue,
                Some(true) => {
                    format!("this {cause} can make `@tgt` {fault} where `@src` does not, so the pair is wrong")
                }
                None => {
                    format!("the solver cannot tell whether this {cause} can make `@tgt` {fault} where `@src` does not")
                }
            };
            return Err((*span, why + "; a rule speaks only of values, and cannot say that"));
        }
    }
    Ok(())
}

//! For tests: whether printing a module and parsing the text gives the same module.
//!
//! Modules are compared by their derived `Debug` output, so that a field which the printer forgets is noticed.

use super::{
    Block, ConstantKind, Function, FunctionId, Global, Instruction, InstructionId, Module, Operation, Span, TypeId,
};
use super::{parse, parse_to_edit, print, text_of};

/// Says where the modules first differ. Spans are not compared, nor debug info and unwind edges without a wording.
pub fn check_round_trip(text: &str) -> Result<(), String> {
    let module = parse(text, &()).map_err(|error| error.to_string())?;
    let worded = parse_to_edit(text).map_err(|error| error.to_string())?;
    let expected = facts(&module);
    for printed_module in [&module, &worded] {
        let printed = text_of(&print(printed_module));
        let line = |number: u32| printed.lines().nth(number as usize - 1).unwrap_or_default();
        let again =
            parse(&printed, &()).map_err(|error| format!("in the printed text, {error}\n{}", line(error.line)))?;
        compare(&expected, &facts(&again))?;
        if printed_module.wording.is_some() {
            compare(&further_facts(&module), &further_facts(&again))?;
        }
    }
    Ok(())
}

fn compare(before: &[String], after: &[String]) -> Result<(), String> {
    match std::iter::zip(before, after).find(|(before, after)| before != after) {
        Some((before, after)) => Err(format!("printing and parsing turned\n{before}\ninto\n{after}")),
        None => Ok(()),
    }
}

/// Those that only a wording keeps. That is read in the same order, so even the ids must be the same.
fn further_facts(module: &Module) -> Vec<String> {
    let of_function = |function: &Function| {
        let edges = Vec::from_iter(function.edges.iter().map(|edge| (edge.0, edge.1)));
        let locations = Vec::from_iter(function.instructions().map(|id| module.instructions[id].location));
        format!("{:?}", (function.subprogram, &function.bindings, edges, locations))
    };
    by_name(module).map(|(_, function)| of_function(function)).chain([format!("{:?}", module.debug)]).collect()
}

/// One that has no declaration gets its number where it is first called.
fn by_name(module: &Module) -> impl Iterator<Item = (FunctionId, &Function)> {
    let mut functions = Vec::from_iter((0..).map(FunctionId).zip(&module.functions));
    functions.sort_by_key(|(_, function)| &function.name);
    functions.into_iter()
}

/// The last is the only one of its kind, so lists of different lengths differ before either ends.
fn facts(module: &Module) -> Vec<String> {
    let Module { types, triple, compiler, optimiser_marks, has_fma, globals, .. } = module;
    let mut facts = vec![format!("{:?}", (&types.layout, triple, compiler, optimiser_marks, has_fma))];
    for global in globals {
        facts.push(expand(module, None, &format!("{:?}", Global { span: Span::default(), ..global.clone() })));
    }
    for (id, function) in by_name(module) {
        let mut note = |fact: String| facts.push(expand(module, Some(id), &fact));
        let (registers, blocks, edges, bindings, subprogram, span) = Default::default();
        note(format!("{:?}", Function { registers, blocks, edges, bindings, subprogram, span, ..function.clone() }));
        for parameter in &function.registers[..function.parameters.len()] {
            note(format!("{:?}", (parameter.ty, function.has_body().then_some(&parameter.name))));
        }
        for block in &function.blocks {
            note(format!("{:?}", Block { range: 0..0, ..block.clone() }));
            let plain = |id: InstructionId| Instruction {
                location: None,
                pledges: Vec::new(),
                span: Span::default(),
                ..module.instructions[id].clone()
            };
            let mut instructions: Vec<Instruction> = block.instructions().map(plain).collect();
            // The printer has to end such a block.
            if let [.., before, last] = &instructions[..]
                && let (Operation::Unsupported { .. }, Operation::Unreachable) = (&before.operation, &last.operation)
            {
                instructions.pop();
            }
            instructions.iter().for_each(|instruction| note(format!("{instruction:?}")));
        }
    }
    facts.push("the end".into());
    facts
}

/// Types, constants, functions and registers are numbered as they are met, so each id is replaced by what it stands for.
fn expand(module: &Module, function: Option<FunctionId>, debug: &str) -> String {
    let mut text = String::new();
    let mut rest = debug;
    while let Some((before, after)) = rest.split_once("Id(") {
        text += before;
        let number = after.split_once(')').and_then(|(digits, tail)| Some((digits.parse::<usize>().ok()?, tail)));
        let (index, tail) = number.unwrap_or((usize::MAX, after));
        let meaning = match function {
            _ if number.is_none() => String::new(),
            _ if before.ends_with("Type") => module.types.spell(TypeId::new(index)),
            _ if before.ends_with("Function") => module.functions[index].name.clone(),
            _ if before.ends_with("Constant") => match &module.constants[index] {
                constant if matches!(constant.kind, ConstantKind::Unsupported(_)) => module.types.spell(constant.ty),
                constant => expand(module, None, &format!("{constant:?}")),
            },
            Some(function) if before.ends_with("Register") => module.functions[function].registers[index].name.clone(),
            _ => index.to_string(),
        };
        text += &format!("({meaning})");
        rest = tail;
    }
    text + rest
}

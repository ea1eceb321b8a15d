//! Inputs as text, for links. It names functions, callees, registers and blocks, so that it outlives changes to the
//! checker that renumber them.
//!
//! ```text
//! inputs  site "=" value ("," value)*, joined by ";"
//! site    "@" symbol, or steps joined by "/" of which the last is an instruction
//! step    function ":" instruction, or function ":" loop-head "*" iteration
//! value   ("r" leaf | "u" operand "." leaf | "b" offset | "p" index | "null" | "at" | "switch") ":" hexadecimal
//! ```
//!
//! An instruction is `callee(n)` for the nth call of that callee in the function, else its register, else `block+n`.
//! Names are percent-encoded, and the nth symbol of one name ends in `~n`: a model is named after what it stands for.
//! A result given for a call of a model, such as `getchar(1)=r0:61`, goes to the first input in the model.

use super::{InputKey, Inputs, ScopeId, ScopeStep, Site};
use crate::analysis::{LoopId, Program};
use crate::arrange::Arranged;
use crate::ir::{FunctionId, GlobalId, InstructionId, Module, Operation};
use crate::library::Builtin;
use itertools::Itertools;
use num_bigint::BigUint;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-');

fn escape(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

/// The names of a function's instructions and loops.
fn steps_of(program: &Program, id: FunctionId, owner: &str) -> (Vec<(InstructionId, String)>, Vec<String>) {
    let (module, function) = (&program.module, &program.module.functions[id]);
    let mut calls = FxHashMap::<&str, u32>::default();
    let mut name = |id: InstructionId| {
        let instruction = &module.instructions[id];
        if let Operation::Call(call) = &instruction.operation
            && let Some(callee) = module.direct_callee(call.callee)
        {
            let count = calls.entry(&module.functions[callee].name).and_modify(|count| *count += 1).or_insert(1);
            return format!("{}({count})", escape(&module.functions[callee].name));
        }
        let block = &function.blocks[instruction.block];
        match instruction.result {
            Some(register) => escape(&function.registers[register].name),
            None => format!("{}+{}", escape(&block.name), id.0 - block.range.start),
        }
    };
    let instructions = function.instructions().map(|id| (id, format!("{owner}:{}", name(id)))).collect();
    let heads = program.analysis(id).loops.loops.iter().map(|it| &function.blocks[it.head].name);
    (instructions, heads.map(|head| format!("{owner}:{}", escape(head))).collect())
}

fn symbols(module: &Module) -> impl Iterator<Item = (Site, String)> {
    let globals = module.globals.iter().zip(0..).map(|(it, id)| (Site::Global(GlobalId(id)), &it.name));
    let functions = module.functions.iter().zip(0..).map(|(it, id)| (Site::Function(FunctionId(id)), &it.name));
    let mut counts = FxHashMap::<&str, u32>::default();
    functions.chain(globals).map(move |(site, name)| match counts.entry(name).and_modify(|it| *it += 1).or_insert(1) {
        1 => (site, format!("@{}", escape(name))),
        count => (site, format!("@{}~{count}", escape(name))),
    })
}

fn split(key: InputKey) -> (Site, String) {
    match key {
        InputKey::Result { site, leaf } => (site, format!("r{leaf}")),
        InputKey::Undef { site, operand, leaf } => (site, format!("u{operand}.{leaf}")),
        InputKey::Byte { site, offset } => (site, format!("b{offset}")),
        InputKey::Poison { site, index } => (site, format!("p{index}")),
        InputKey::Mishap(site) => (site, "null".into()),
        InputKey::Address(site) => (site, "at".into()),
        InputKey::Switch(site) => (site, "switch".into()),
    }
}

fn join(site: Site, field: &str) -> Option<InputKey> {
    Some(match field.split_at_checked(1)? {
        ("r", leaf) => InputKey::Result { site, leaf: leaf.parse().ok()? },
        ("b", offset) => InputKey::Byte { site, offset: offset.parse().ok()? },
        ("p", index) => InputKey::Poison { site, index: index.parse().ok()? },
        ("u", rest) => {
            let (operand, leaf) = rest.split_once('.')?;
            InputKey::Undef { site, operand: operand.parse().ok()?, leaf: leaf.parse().ok()? }
        }
        _ if field == "null" => InputKey::Mishap(site),
        _ if field == "switch" => InputKey::Switch(site),
        _ if field == "at" => InputKey::Address(site),
        _ => return None,
    })
}

impl Inputs {
    /// Equal inputs give equal texts. Zeros are left out.
    pub fn to_text(&self, program: &Program) -> String {
        let module = &program.module;
        let symbols: FxHashMap<Site, String> = symbols(module).collect();
        let mut tables = FxHashMap::default();
        let mut name = |site: Site| {
            let Site::At(scope, mut instruction) = site else { return symbols[&site].clone() };
            let outer = std::iter::successors(self.scopes.last_step(scope), |&(it, _)| self.scopes.last_step(it));
            let steps = std::iter::once(ScopeStep::Call(instruction)).chain(outer.map(|(_, step)| step)).map(|step| {
                if let ScopeStep::Call(call) = step {
                    instruction = call;
                }
                let function = module.instructions[instruction].function;
                let (instructions, loops) = tables
                    .entry(function)
                    .or_insert_with(|| steps_of(program, function, &symbols[&Site::Function(function)][1..]));
                match step {
                    ScopeStep::Call(call) => instructions[instructions.partition_point(|it| it.0 < call)].1.clone(),
                    ScopeStep::Iteration(id, count) => format!("{}*{count}", loops[id.index()]),
                }
            });
            steps.collect_vec().iter().rev().join("/")
        };
        let set = self.values.iter().filter(|(_, value)| **value != BigUint::ZERO).arranged();
        let by_site = set.map(|(&key, value)| (split(key).0, format!("{}:{value:x}", split(key).1))).into_group_map();
        by_site.into_iter().map(|(site, values)| format!("{}={}", name(site), values.join(","))).arranged().join(";")
    }

    pub fn from_text(program: &Program, text: &str) -> Result<Self, String> {
        let mut reader = Reader { program, symbols: FxHashMap::default(), steps: FxHashMap::default() };
        reader.symbols.extend(symbols(&program.module).map(|(site, name)| (name, site)));
        let mut inputs = Self::default();
        for entry in text.split(';').filter(|entry| !entry.is_empty()) {
            reader.entry(entry, &mut inputs).ok_or_else(|| {
                format!("the input `{}` does not belong to this program", entry.chars().take(120).collect::<String>())
            })?;
        }
        Ok(inputs)
    }
}

struct Reader<'a> {
    program: &'a Program,
    symbols: FxHashMap<String, Site>,
    /// Of the functions named so far. A loop's name ends in `*`.
    steps: FxHashMap<FunctionId, FxHashMap<String, ScopeStep>>,
}

impl Reader<'_> {
    /// Enough for the widest integer.
    const MOST_DIGITS: usize = crate::ir::MAX_INTEGER_WIDTH as usize / 4;
    /// In calls from one model to another.
    const DEEPEST_INPUT: u32 = 4;

    fn entry(&mut self, entry: &str, inputs: &mut Inputs) -> Option<()> {
        let (path, values) = entry.split_once('=')?;
        let site = match self.symbols.get(path) {
            Some(&site) => site,
            None => {
                let mut steps: Vec<ScopeStep> = path.split('/').map(|step| self.step(step)).collect::<Option<_>>()?;
                if let Some(&ScopeStep::Call(call)) = steps.last().filter(|_| values.starts_with('r')) {
                    steps.extend(self.calls_to_input(call, Self::DEEPEST_INPUT).into_iter().flatten().rev());
                }
                let (&ScopeStep::Call(instruction), outer) = steps.split_last()? else { return None };
                Site::At(outer.iter().fold(ScopeId::ROOT, |scope, &step| inputs.scopes.child(scope, step)), instruction)
            }
        };
        // A loop must be in the function of the instruction that follows it, or its number would mean nothing there.
        let owner = |step: &str| step.split(':').next().map(str::to_owned);
        if path.split('/').tuple_windows().any(|(outer, inner)| outer.contains('*') && owner(outer) != owner(inner)) {
            return None;
        }
        for value in values.split(',') {
            let (field, digits) = value.split_once(':').filter(|(_, digits)| digits.len() <= Self::MOST_DIGITS)?;
            inputs.values.insert(join(site, field)?, BigUint::parse_bytes(digits.as_bytes(), 16)?);
        }
        Some(())
    }

    /// The way from a call of a model to the first input in it, innermost first.
    fn calls_to_input(&self, call: InstructionId, depth: u32) -> Option<Vec<ScopeStep>> {
        let module = &self.program.module;
        let Operation::Call(operation) = &module.instructions[call].operation else { return None };
        let callee = module.direct_callee(operation.callee)?;
        let within = |inner| {
            let mut steps = self.calls_to_input(inner, depth.checked_sub(1)?)?;
            steps.push(ScopeStep::Call(inner));
            Some(steps)
        };
        match self.program.builtin(callee) {
            Some(Builtin::Input { .. }) => Some(Vec::new()),
            None if module.functions[callee].library => module.functions[callee].instructions().find_map(within),
            _ => None,
        }
    }

    fn step(&mut self, text: &str) -> Option<ScopeStep> {
        let owner = format!("@{}", text.split_once(':')?.0);
        let &Site::Function(function) = self.symbols.get(&owner)? else { return None };
        if !self.program.module.functions[function].has_body() {
            return None;
        }
        let steps = self.steps.entry(function).or_insert_with(|| {
            let (instructions, loops) = steps_of(self.program, function, &owner[1..]);
            let loops = loops.into_iter().zip(0..).map(|(name, id)| (name + "*", ScopeStep::Iteration(LoopId(id), 0)));
            instructions.into_iter().map(|(id, name)| (name, ScopeStep::Call(id))).chain(loops).collect()
        });
        let (name, count) = text.split_at(text.find('*').map_or(text.len(), |star| star + 1));
        Some(match *steps.get(name)? {
            ScopeStep::Iteration(id, _) => ScopeStep::Iteration(id, count.parse().ok()?),
            call => call,
        })
    }
}

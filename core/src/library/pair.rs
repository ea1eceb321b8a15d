//! Two functions of which the second is to stand for the first: which they are, and the code that calls both.

use super::entry::{MAIN, by_symbol, defined, list, named};
use super::linker::{Linker, START};
use super::sharing::{self, Sharing};
use super::uses::direct_call;
use super::{Builtin, NoEntry, PairCall, target};
use crate::ir::{Attributes, FunctionId, GlobalId, Import, InstructionId, Module, Operation, Type};
use crate::options::Options;

/// Ends the name of a function's copy that the optimiser has left alone.
pub(crate) const UNOPTIMISED: &str = ".O0";

#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub first: FunctionId,
    pub second: FunctionId,
    /// Then no input is poison, and any NaN matches any other.
    pub is_from_c: bool,
    /// By parameter, whether it has its block to itself.
    pub is_alone: Vec<bool>,
    /// The globals that a pointer input may point into.
    pub targets: Vec<GlobalId>,
    /// The variables that start with their initial values, since nothing changes them.
    pub unchanged: Vec<GlobalId>,
}

fn refuse<T>(message: String) -> Result<T, NoEntry> {
    Err(NoEntry { message, candidates: Vec::new() })
}

impl Pair {
    /// If the options or the module ask for one. The other variables lose their initial values.
    pub(super) fn set_up(module: &mut Module, options: &Options) -> Result<Option<Self>, NoEntry> {
        let Some([first, second]) = choose(module, options)? else { return Ok(None) };
        require_one_type(module, first, second)?;
        let is_from_c = target::is_from_c(module);
        let Sharing { targets, unchanged, arbitrary } = sharing::of_globals(module, [first, second], is_from_c);
        arbitrary.into_iter().for_each(|id| module.globals[id].initialiser = None);

        // `noalias` promises nothing of memory that is only read.
        let function = &module.functions[first];
        let may_write = |id: InstructionId| {
            matches!(module.instructions[id].operation, Operation::Store { .. } | Operation::Call(_))
        };
        let writes = function.instructions().any(may_write);
        let is_alone = function.parameters.iter().map(|it| writes && it.noalias || it.sret.is_some()).collect();
        Ok(Some(Self { first, second, is_from_c, is_alone, targets, unchanged }))
    }
}

fn choose(module: &Module, options: &Options) -> Result<Option<[FunctionId; 2]>, NoEntry> {
    let name = |id: FunctionId| module.functions[id].name.as_str();
    let find = |wanted: &str| match named(module, wanted.strip_prefix('@').unwrap_or(wanted)) {
        Some(function) => Ok(function),
        None => refuse(format!(
            "there is no function `{wanted}` with a body to compare; there are {}",
            list(defined(module).into_iter().map(name))
        )),
    };
    match (&options.compare[..], &options.entry) {
        ([], Some(_)) => Ok(None),
        ([], None) => by_names(module),
        (_, Some(_)) => refuse("two functions are compared with no entry; leave out one of the two options".into()),
        ([first, second], _) => Ok(Some([find(first)?, find(second)?])),
        ([only], _) if let Some(copy) = module.function_named(&format!("{only}{UNOPTIMISED}")) => {
            Ok(Some([copy, find(only)?]))
        }
        _ => refuse("name two functions to compare, or one function of C and a level of optimisation".into()),
    }
}

/// `@src` and `@tgt`, or `@src_x` and `@tgt_x`, unless something calls them.
fn by_names(module: &Module) -> Result<Option<[FunctionId; 2]>, NoEntry> {
    let name = |id: FunctionId| module.functions[id].name.as_str();
    let partner = |id| Some([id, by_symbol(module, &format!("tgt{}", name(id).strip_prefix("src")?))?]);
    let pairs: Vec<[FunctionId; 2]> = defined(module).into_iter().filter_map(partner).collect();
    let is_member = |id: &FunctionId| pairs.iter().any(|pair| pair.contains(id));
    let mut calls = module.instructions.iter().filter(|it| !is_member(&it.function));
    if MAIN.iter().any(|main| by_symbol(module, main).is_some())
        || calls.any(|it| direct_call(module, it).is_some_and(|(callee, _)| is_member(&callee)))
    {
        return Ok(None);
    }
    match pairs[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ if let Some(&plain) = pairs.iter().find(|pair| name(pair[0]) == "src") => Ok(Some(plain)),
        [[first, second], ..] => refuse(format!(
            "there are {} pairs; name the two functions to compare, as in `{},{}`",
            pairs.len(),
            name(first),
            name(second)
        )),
    }
}

fn require_one_type(module: &Module, first: FunctionId, second: FunctionId) -> Result<(), NoEntry> {
    let [(first, ours), (second, theirs)] = [first, second].map(|id| {
        let function = &module.functions[id];
        let parameters = function.registers[..function.parameters.len()].iter().map(|it| module.types.spell(it.ty));
        let parameters: Vec<String> = parameters.chain(function.variadic.then(|| "...".into())).collect();
        (function, format!("{} ({})", module.types.spell(function.result), parameters.join(", ")))
    });
    if ours == theirs {
        return Ok(());
    }
    refuse(format!(
        "`{}` has the type `{ours}` and `{}` has `{theirs}`, so they cannot be compared",
        first.name, second.name
    ))
}

impl Linker<'_> {
    pub(super) fn write_pair_start(&mut self, pair: &Pair) {
        let (types, function) = (&self.module.types, &self.module.functions[pair.first]);
        let parameters = &function.registers[..function.parameters.len()];
        let mut all = parameters.iter().map(|it| it.ty).chain([function.result]);
        let body = if function.variadic || all.any(|ty| matches!(types[ty], Type::Unsupported(_))) {
            let construct = format!("the parameters or the result of `{}`", function.name);
            format!("  call void @{}()\n", self.unsupported("entry", construct))
        } else {
            let (mut inputs, mut arguments) = (String::new(), Vec::new());
            for (index, parameter) in parameters.iter().enumerate() {
                let name = self.parameter_name(pair.first, index);
                inputs += &self.argument(index, &name, parameter.ty, Attributes::default());
                arguments.push(format!("{} %{name}", types.spell(parameter.ty)));
            }
            let [begin, rewind] = [("pair.begin", PairCall::Begin), ("pair.rewind", PairCall::Rewind)]
                .map(|(name, call)| self.declare(name, "void", Builtin::Pair(call)));
            let result = types.spell(function.result);
            let [first, second] = [pair.first, pair.second]
                .map(|id| format!("call {result} @{}({})", self.import(Import::Function(id)), arguments.join(", ")));
            let (kept, passed) = match types[function.result] {
                Type::Void => ("", String::new()),
                _ => ("%first.result = ", format!("{result} %first.result")),
            };
            // In C, what a function does not write of the struct that it returns has no value.
            let unset =
                function.parameters.first().and_then(|first| first.sret).filter(|_| pair.is_from_c).map(|ty| {
                    format!("  call void @input.bytes({}, $size {})\n", arguments[0], types.allocation_size(ty))
                });
            let unset = unset.unwrap_or_default();
            format!(
                "{inputs}  call void @{begin}()\n{unset}  {kept}{first}\n  call void @{rewind}({passed})\n  {second}\n"
            )
        };
        self.catalogue.add(format!("define void @{START}() {{\n{body}  call void @program.stop()\n  unreachable\n}}"));
    }
}

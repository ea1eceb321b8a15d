//! The checks of a program by name, as CBMC names them, and the choice among them that `--property` makes.

use super::{Location, locate};
use crate::analysis::Program;
use crate::ir::{BinaryOp, CastOp, ConstantKind, InstructionId, Operand, Operation, Type, without_file_suffix};
use crate::library::{Builtin, constant_bytes, definition};
use crate::options::{CheckKind, CheckKind::*, Options};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Property {
    /// As in `main.assertion.1`.
    pub id: String,
    pub kind: CheckKind,
    pub description: String,
    pub location: Location,
    #[serde(skip)]
    pub(crate) instruction: InstructionId,
}

/// Numbers each class within each function, in the order in which it is asked.
pub(crate) struct Properties<'a> {
    program: &'a Program,
    pub all: Vec<Property>,
    counts: FxHashMap<String, u32>,
}

impl<'a> Properties<'a> {
    /// Those that the text shows. The encoder may come upon a few more.
    pub fn of(program: &'a Program, options: &Options) -> Self {
        let mut properties = Self { program, all: Vec::new(), counts: FxHashMap::default() };
        let own = program.module.functions.iter().filter(|it| !it.library).flat_map(|it| it.instructions());
        for id in own {
            kinds(program, id)
                .into_iter()
                .filter(|&it| options.checks.contains(it))
                .for_each(|it| properties.add(id, it));
        }
        properties
    }

    /// Its place in `all`.
    pub fn find_or_add(&mut self, instruction: InstructionId, kind: CheckKind) -> usize {
        self.all.iter().position(|it| (it.instruction, it.kind) == (instruction, kind)).unwrap_or_else(|| {
            self.add(instruction, kind);
            self.all.len() - 1
        })
    }

    fn add(&mut self, instruction: InstructionId, kind: CheckKind) {
        let (module, location) = (&self.program.module, locate(&self.program.module, instruction));
        let stem = format!("{}.{}", without_file_suffix(&location.function), class(self.program, instruction, kind));
        let (operation, number) =
            (&module.instructions[instruction].operation, self.counts.entry(stem.clone()).or_default());
        *number += 1;
        let callee = module.callee_name(operation);
        let mut texts = operation.operands().into_iter().filter_map(|it| constant_bytes(module, it));
        let text = texts
            .next_back()
            .filter(|_| kind == Assertion)
            .map(|it| String::from_utf8_lossy(it).trim_end_matches('\0').to_owned());
        let (id, description) = match text {
            _ if kind == NoBody => (format!("{stem}.{callee}"), format!("no body for callee {callee}")),
            Some(text) if callee.starts_with("__CPROVER") => (format!("{stem}.{number}"), text),
            Some(text) => (format!("{stem}.{number}"), format!("assertion {text}")),
            None => (format!("{stem}.{number}"), kind.title().to_lowercase().replace("failed ", "")),
        };
        self.all.push(Property { id, kind, description, location, instruction });
    }
}

/// Whether a pointer is made from a variable by subscripts and members alone. `Some(false)` if it is the variable.
fn is_within_variable(program: &Program, id: InstructionId, mut pointer: Operand) -> Option<bool> {
    let (module, mut has_step) = (&program.module, false);
    // In code that cannot be reached, an address may be made from itself.
    for _ in 0..64 {
        match (pointer, definition(module, module.instructions[id].function, pointer)) {
            (_, Some(Operation::Alloca { .. })) => return Some(has_step),
            (_, Some(Operation::GetElementPtr { base, element, .. })) => {
                has_step |= !matches!(module.types[*element], Type::Struct { .. });
                pointer = *base;
            }
            (Operand::Constant(it), None) if matches!(module.constants[it].kind, ConstantKind::Global(_)) => {
                return Some(has_step);
            }
            _ => break,
        }
    }
    None
}

fn class(program: &Program, id: InstructionId, kind: CheckKind) -> String {
    let name = match (kind, &program.module.instructions[id].operation) {
        (InvalidAccess, &(Operation::Load { pointer, .. } | Operation::Store { pointer, .. })) => {
            if is_within_variable(program, id, pointer).is_some() { "array_bounds" } else { "pointer_dereference" }
        }
        (InvalidAccess | InvalidFree | Overlap, _) => "precondition_instance",
        (SignedOverflow | UnsignedOverflow | Conversion | FloatConversion | FloatOverflow, _) => "overflow",
        (Shift, _) => "undefined-shift",
        (PointerArithmetic, _) => "pointer_arithmetic",
        (Nan, _) => "NaN",
        _ => return kind.to_string(),
    };
    name.into()
}

fn kinds(program: &Program, id: InstructionId) -> Vec<CheckKind> {
    use BinaryOp::*;
    let (module, instruction) = (&program.module, &program.module.instructions[id]);
    let when = |condition: bool, kind| condition.then_some(kind);
    match &instruction.operation {
        Operation::Call(call) => match module.direct_callee(call.callee) {
            None => vec![InvalidAccess],
            Some(callee) if program.is_missing(callee) => vec![NoBody],
            Some(callee) => match (program.builtin(callee), &module.functions[callee]) {
                (Some(Builtin::Assert), _) => vec![Assertion],
                (Some(&(Builtin::Fail(kind) | Builtin::Sanitizer(kind))), _) => vec![kind],
                (Some(Builtin::Abort), _) => vec![Abort],
                (None, function) if function.library && ["free", "realloc"].contains(&&*function.name) => {
                    vec![InvalidFree]
                }
                (None, function) if function.library => Vec::from_iter(when(
                    function.registers[..function.parameters.len()]
                        .iter()
                        .any(|it| module.types[it.ty] == Type::Pointer),
                    InvalidAccess,
                )),
                _ => Vec::new(),
            },
        },
        _ if instruction.instrumentation => Vec::new(),
        &(Operation::Load { pointer, .. } | Operation::Store { pointer, .. }) => {
            if is_within_variable(program, id, pointer) == Some(false) {
                Vec::new()
            } else {
                vec![InvalidAccess, Alignment]
            }
        }
        Operation::Binary { op: FAdd | FSub | FMul, .. } => vec![FloatOverflow, Nan],
        Operation::Binary { op: FDiv, .. } => vec![FloatDivisionByZero, FloatOverflow, Nan],
        &Operation::Binary { op, flags, right, .. } => {
            let (literal, divides) = (module.literal(right), matches!(op, UDiv | SDiv | URem | SRem));
            let shifts = matches!(op, Shl | LShr | AShr)
                && literal.is_none_or(|it| Some(it) >= module.types.scalar_width(instruction.ty).map(u64::from));
            let overflows = flags.nsw || matches!(op, SDiv | SRem) && literal.is_none();
            let all = [
                when(divides && literal.is_none_or(|it| it == 0), DivisionByZero),
                when(shifts, Shift),
                when(overflows, SignedOverflow),
            ];
            all.into_iter().flatten().collect()
        }
        Operation::Cast { op: CastOp::FpToSi | CastOp::FpToUi, .. } => vec![FloatConversion],
        Operation::GetElementPtr { .. } => vec![PointerArithmetic],
        _ => Vec::new(),
    }
}

/// Says of a check whether `--property` wants it.
pub(crate) fn selection<'a>(
    program: &'a Program,
    options: &'a Options,
) -> impl Fn(InstructionId, CheckKind) -> bool + 'a {
    let has_names = options.property.iter().any(|it| !it.starts_with('-'));
    let named = has_names.then(|| {
        let all = Properties::of(program, options).all.into_iter();
        Vec::from_iter(all.filter(|it| options.property.contains(&it.id)).map(|it| (it.instruction, it.kind)))
    });
    move |id, kind| {
        let is_left_out = |it: &String| it.strip_prefix('-').is_some_and(|name| name == class(program, id, kind));
        named.as_ref().is_none_or(|named| named.contains(&(id, kind))) && !options.property.iter().any(is_left_out)
    }
}

pub(super) fn validate(program: &Program, options: &Options) -> Result<(), String> {
    if options.property.is_empty() {
        return Ok(());
    }
    if options.abstract_arrays || program.pair.is_some() {
        return Err("single properties cannot be chosen in a pair, or under the witness index".into());
    }
    let all = Properties::of(program, options).all;
    match options.property.iter().find(|id| !id.starts_with('-') && all.iter().all(|it| it.id != **id)) {
        Some(id) => Err(format!(
            "there is no property `{id}` among the checks that are on; list the properties to see their names"
        )),
        None => Ok(()),
    }
}

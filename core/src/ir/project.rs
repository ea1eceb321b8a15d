//! Several files as one module: reads each, then gives every name that they share one meaning, as a linker does.

use super::{FunctionId, GlobalId, Import, Linkage, Module, ParseError, Span, parser};
use crate::host::Host;
use crate::options::Target;
use crate::source::{FileId, Part, is_same_path};
use rustc_hash::{FxHashMap, FxHashSet};

/// With a number, it follows the name of a file's own symbol if another file has that name too.
const FILE_SUFFIX: &str = ".in.file";

pub(crate) fn without_file_suffix(name: &str) -> &str {
    name.split(FILE_SUFFIX).next().unwrap_or(name)
}

/// Spans count from the start of the whole text, and an error from the start of its file.
pub(super) fn read_parts(
    module: &mut Module,
    text: &str,
    parts: Vec<Part>,
    target: Target,
    host: &dyn Host,
) -> Result<(), ParseError> {
    let mut first: Option<(&Part, _)> = None;
    let mut triple_of_c = None;
    for (file, part) in FileId::number(&parts).filter(|(_, part)| !text[part.bytes.clone()].trim().is_empty()) {
        let text = &text[part.bytes.clone()];
        parser::read_into(module, file, text, &[], target, host)?;
        let layout = &module.types.layout;
        let machine = (layout.pointer(0).bits, layout.big_endian, layout.integer(64).alignment);
        if let Some((other, _)) = Some(*first.get_or_insert((part, machine))).filter(|first| first.1 != machine) {
            let message = format!("this file is for another kind of machine than {}", other.name);
            return Err(ParseError { file, ..ParseError::new(text, 0..0, message) });
        }
        triple_of_c = triple_of_c.or((!part.is_ir()).then(|| module.triple.clone()));
    }
    // It says how the C was compiled.
    module.triple = triple_of_c.unwrap_or(std::mem::take(&mut module.triple));

    let shift = |span: &mut Span| {
        let Some(part) = span.file.among(&parts) else { return };
        let start = part.bytes.start as u32;
        (span.start, span.end, span.line) = (span.start + start, span.end + start, span.line + part.lines_before);
    };
    module.instructions.iter_mut().for_each(|it| shift(&mut it.span));
    module.globals.iter_mut().for_each(|it| shift(&mut it.span));
    for function in &mut module.functions {
        shift(&mut function.span);
        function.edges.iter_mut().for_each(|edge| shift(&mut edge.2));
    }
    for file in &mut module.debug.files {
        file.own = FileId::number(&parts).find(|(_, part)| is_same_path(&part.name, &file.name)).map(|(id, _)| id);
    }
    module.debug.project = parts;
    Ok(())
}

/// Of two symbols with one name, the greater stands for both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    WeakDeclaration,
    /// With whether it says what the symbol takes or holds.
    Declaration(bool),
    Copy,
    Weak,
    /// With its size.
    Tentative(u64),
    Definition,
}

struct Symbol<'a> {
    id: Import,
    name: &'a str,
    span: Span,
    /// `None` if it is a file's own.
    strength: Option<Strength>,
}

fn strength(linkage: Linkage, is_defined: bool, is_complete: bool, size: u64) -> Option<Strength> {
    Some(match linkage {
        Linkage::Private | Linkage::Internal | Linkage::Appending => return None,
        Linkage::ExternWeak => Strength::WeakDeclaration,
        _ if !is_defined => Strength::Declaration(is_complete),
        Linkage::AvailableExternally => Strength::Copy,
        Linkage::Linkonce | Linkage::LinkonceOdr | Linkage::Weak | Linkage::WeakOdr => Strength::Weak,
        Linkage::Common => Strength::Tentative(size),
        Linkage::External => Strength::Definition,
    })
}

fn symbols(module: &Module) -> Vec<Symbol<'_>> {
    let function = |id: FunctionId, name| {
        let it = &module.functions[id];
        let strength = strength(it.linkage, it.has_body(), !it.variadic, 0);
        Symbol { id: Import::Function(id), name, span: it.span, strength }
    };
    let functions = (0..).map(FunctionId).zip(&module.functions).map(|(id, it)| function(id, &*it.name));
    // An alias may be the public name of a file's own function.
    let aliases =
        module.aliases.iter().map(|(name, id)| Symbol { strength: Some(Strength::Weak), ..function(*id, name) });
    let globals = (0..).map(GlobalId).zip(&module.globals).map(|(id, it)| {
        let size = module.types.allocation_size(it.ty);
        let strength = strength(it.linkage, it.initialiser.is_some(), size > 0, size);
        Symbol { id: Import::Global(id), name: &it.name, span: it.span, strength }
    });
    functions.chain(aliases).chain(globals).collect()
}

/// The file and line of the source, if debug info has them.
fn source_of(module: &Module, symbol: Import) -> Option<(&str, u32)> {
    let debug = &module.debug;
    let (file, line) = match symbol {
        Import::Function(id) => {
            let subprogram = module.functions[id].subprogram?;
            let scope = debug.scopes.iter().find(|scope| scope.subprogram == subprogram)?;
            (scope.file, scope.start?.0)
        }
        Import::Global(id) => debug.variables[debug.globals.iter().find(|it| it.0 == id)?.1].defined_at?,
    };
    Some((debug.files[file].name.trim_start_matches("./"), line))
}

fn place(module: &Module, symbol: &Symbol) -> String {
    let unit = symbol.span.file.among(&module.debug.project).map_or("", |part| &part.name);
    match (module.debug.in_ir_file(symbol.span), source_of(module, symbol.id)) {
        (Some((file, at)), _) => format!("at {file}:{}", at.line),
        (_, Some((file, line))) if is_same_path(file, unit) => format!("at {unit}:{line}"),
        (_, Some((file, line))) => format!("at {file}:{line}, which {unit} includes"),
        (None, None) => format!("in {unit}"),
    }
}

fn clash(module: &Module, earlier: &Symbol, later: &Symbol) -> Option<String> {
    let is_function = |symbol: &Symbol| matches!(symbol.id, Import::Function(_));
    let (name, source) = (later.name, source_of(module, later.id));
    if is_function(earlier) != is_function(later) {
        let (function, variable) = if is_function(earlier) { (earlier, later) } else { (later, earlier) };
        return Some(format!(
            "`{name}` is a function {} and a variable {}",
            place(module, function),
            place(module, variable)
        ));
    }
    // Each file that includes an `inline` function defines it.
    let is_one_text = || {
        is_function(later)
            && source.zip(source_of(module, earlier.id)).is_some_and(|(a, b)| a.1 == b.1 && is_same_path(a.0, b.0))
    };
    let are_definitions = [earlier, later].iter().all(|it| it.strength == Some(Strength::Definition));
    let advice =
        if is_function(later) { "rename one, or make it `static`" } else { "make one `extern`, or both `static`" };
    (are_definitions && !is_one_text()).then(|| {
        format!("`{name}` is defined twice: {} and {}; {advice}", place(module, earlier), place(module, later))
    })
}

/// Does nothing to a module that is one text. The error names both places of a clash.
pub(crate) fn resolve_symbols(module: &mut Module) -> Result<(), String> {
    if module.debug.project.is_empty() {
        return Ok(());
    }
    let symbols = symbols(module);
    let mut chosen = FxHashMap::<&str, &Symbol>::default();
    for symbol in symbols.iter().filter(|it| it.strength.is_some()) {
        let best = chosen.entry(symbol.name).or_insert(symbol);
        if best.id != symbol.id {
            clash(module, best, symbol).map_or(Ok(()), Err)?;
        }
        if symbol.strength > best.strength {
            *best = symbol;
        }
    }
    let stand_in = |symbol: &Symbol| match symbol.strength.map_or(symbol.id, |_| chosen[symbol.name].id) {
        Import::Function(id) => id.index(),
        Import::Global(id) => id.index(),
    };
    let mut functions = Vec::from_iter(symbols[..module.functions.len()].iter().map(stand_in));
    // An alias may name a function that has itself given way.
    functions = functions.iter().map(|&chosen| functions[chosen]).collect();
    let globals = Vec::from_iter(symbols[symbols.len() - module.globals.len()..].iter().map(stand_in));
    let mut taken = FxHashSet::from_iter(chosen.into_keys().map(String::from));
    module.merge_symbols(&functions, &globals);

    let functions = module.functions.iter_mut().map(|it| (&mut it.name, it.linkage, it.span));
    let globals = module.globals.iter_mut().map(|it| (&mut it.name, it.linkage, it.span));
    for (name, linkage, span) in functions.chain(globals) {
        if linkage.is_local() && !taken.insert(name.clone()) {
            *name += &format!("{FILE_SUFFIX}{}", span.file.index() + 1);
        }
    }
    Ok(())
}

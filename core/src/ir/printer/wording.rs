//! Prints a module in the words that it was read in, and what has been added to it beside them.

use super::names::quoted;
use super::values::{Values, list};
use super::{Line, Printer, Subject};
use crate::ir::wording::{Gap, Item, ItemKind, Phrase, Wording};
use crate::ir::{BlockId, DebugLocation, Function, FunctionId, GlobalId, Import, LexicalScopeId, LocationId};
use rustc_hash::FxHashSet;

/// Where LLVM begins the comment after a label.
const COMMENT_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn in_own_words(mut self, wording: &Wording) -> Vec<Line> {
        let symbol_of = |item: &Item| if let ItemKind::Symbol(symbol) = item.kind { Some(symbol) } else { None };
        let last_symbol = wording.items.iter().rposition(|item| symbol_of(item).is_some());
        let (early, late) = wording.items.split_at(last_symbol.map_or(wording.items.len(), |last| last + 1));
        early.iter().for_each(|item| self.item(item));

        let (module, written) = (self.values.module, FxHashSet::from_iter(early.iter().filter_map(symbol_of)));
        self.gap();
        let globals = (0..module.globals.len()).map(GlobalId::new);
        globals.filter(|&id| !written.contains(&Import::Global(id))).for_each(|id| self.global(id));
        let functions = (0..module.functions.len()).map(FunctionId::new);
        functions.filter(|&id| !written.contains(&Import::Function(id))).for_each(|id| self.function(id));
        late.iter().for_each(|item| self.item(item));

        let unused = wording.dispensable.iter().filter(|&&symbol| !self.values.mentioned(symbol).get());
        let unused: Vec<Subject> = unused.map(|&symbol| subject(symbol)).collect();
        self.lines.retain(|line| !unused.contains(&line.subject));
        self.lines.dedup_by(|one, other| one.text.is_empty() && other.text.is_empty());
        self.lines
    }

    fn item(&mut self, item: &Item) {
        if item.follows_blank_line {
            self.gap();
        }
        let spell = |values: &Values| values.phrase(String::new(), &item.phrase);
        match item.kind {
            ItemKind::Other => self.line(Subject::Other, spell(&self.values)),
            ItemKind::Attributes(ref attributes) => {
                self.line(Subject::Other, format!("{} {} }}", spell(&self.values), attributes.join(" ")));
            }
            ItemKind::Symbol(symbol) => {
                let was_mentioned = self.values.mentioned(symbol).get();
                self.line(subject(symbol), spell(&self.values));
                self.values.mentioned(symbol).set(was_mentioned);
                if let Import::Function(id) = symbol
                    && self.values.module.functions[id].has_body()
                {
                    self.values.enter(id);
                    self.body(id);
                }
            }
        }
    }
}

fn subject(symbol: Import) -> Subject {
    match symbol {
        Import::Global(id) => Subject::Global(id),
        Import::Function(id) => Subject::Function(id),
    }
}

impl Values<'_> {
    /// Adds the phrase to the text, with its gaps filled.
    pub fn phrase(&self, mut text: String, phrase: &Phrase) -> String {
        text.reserve(phrase.words.len() + 16 * phrase.gaps.len());
        let mut copied = 0;
        for &(at, gap) in &phrase.gaps {
            text += &phrase.words[std::mem::replace(&mut copied, at as usize)..at as usize];
            match gap {
                Gap::Register(register) => text.extend(["%", &self.locals.registers[register.index()]]),
                Gap::Target(block) | Gap::Source(block) => text.extend(["%", &self.locals.blocks[block.index()]]),
                Gap::Symbol(symbol) => text += self.symbol(symbol),
                Gap::BlockAddress(constant) => text += &self.constant(constant),
                Gap::Extension(id) if self.module.functions[id].result_attributes.zeroext => text += "zeroext ",
                Gap::Linkage(symbol) => {
                    let linkage = match symbol {
                        Import::Function(id) => self.module.functions[id].linkage,
                        Import::Global(id) => self.module.globals[id].linkage,
                    };
                    text.extend(linkage.is_local().then(|| format!("{linkage} ")));
                }
                Gap::Extension(_) | Gap::Properties => {}
            }
        }
        text + &phrase.words[copied..]
    }

    /// The first line of each block. With a wording it lists those that lead there, as LLVM's own does.
    pub fn labels(&self, function: &Function) -> Vec<String> {
        let mut sources = vec![Vec::new(); function.blocks.len()];
        for &(from, to, _) in function.edges.iter().rev().filter(|_| self.module.wording.is_some()) {
            sources[to.index()].push(from);
        }
        let label = |(name, sources): (&String, Vec<BlockId>)| match &sources[..] {
            [] => format!("{name}:"),
            sources => {
                let sources = list(&mut sources.iter().map(|it| format!("%{}", self.locals.blocks[it.index()])));
                format!("{:1$} ; preds = {sources}", format!("{name}:"), COMMENT_COLUMN - 1)
            }
        };
        self.locals.blocks.iter().zip(sources).map(label).collect()
    }

    /// `None` unless the metadata that it refers to is printed.
    pub fn location(&self, id: LocationId) -> Option<String> {
        self.module.wording.as_ref()?;
        match self.module.debug.locations[id] {
            DebugLocation { node: Some(number), .. } => Some(format!("!{number}")),
            DebugLocation { line, column, scope, inlined_at: None, .. } => {
                Some(format!("!DILocation(line: {line}, column: {column}, scope: {})", self.scope(scope)?))
            }
            _ => None,
        }
    }

    /// One that was read, or one that the builder made to go on with such a one in another file.
    fn scope(&self, id: LexicalScopeId) -> Option<String> {
        let (debug, scope) = (&self.module.debug, &self.module.debug.scopes[id]);
        scope.node.map(|number| format!("!{number}")).or_else(|| {
            let (parent, name) = (debug.scopes[scope.parent?].node?, quoted(debug.files[scope.file].name.as_bytes()));
            let file = format!("!DIFile(filename: {name}, directory: \".\")");
            Some(format!("!DILexicalBlockFile(scope: !{parent}, file: {file}, discriminator: 0)"))
        })
    }
}

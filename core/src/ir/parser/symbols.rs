//! Reads the top level of a module: global variables, aliases and the headers of functions.

use super::attributes::FunctionTraits;
use super::keywords::is_opcode;
use super::outline::Symbol;
use super::{Author, Kind, Lazy, Parser, Result, Token};
use crate::ir::wording::{Gap, ItemKind};
use crate::ir::{Function, FunctionId, Global, GlobalId, Import, Linkage, Operand, Span, Type, TypeId};

fn starts_item(word: &str) -> bool {
    matches!(word, "define" | "declare" | "attributes" | "target" | "source_filename" | "module")
}

impl<'a> Parser<'a> {
    pub(super) fn top_level_item(&mut self) -> Result<()> {
        if let Some(&after) = self.outline.metadata_runs.get(&self.token.span.start) {
            self.seek(after);
            self.previous = Span::default();
            return Ok(());
        }
        let first = self.advance();
        match (first.kind, self.slice(first.span)) {
            (Kind::Word, "define") => self.function(first, true)?,
            (Kind::Word, "declare") => self.function(first, false)?,
            (Kind::Global, _) => self.global(first)?,
            (Kind::Local, _) => {
                if !(self.eat(Kind::Equals) && self.eat_word("type")) {
                    return self
                        .fail(first.span, "an instruction must be inside a function: `define void @f() { ... }`");
                }
                self.named_type(first)?;
                self.type_definition(first)?;
            }
            (Kind::Word, "target" | "source_filename") => {
                _ = self.eat_word("triple") || self.eat_word("datalayout");
                self.expect(Kind::Equals)?;
                self.expect(Kind::String)?;
            }
            (Kind::Word, "module") => {
                self.expect_word("asm")?;
                self.expect(Kind::String)?;
            }
            (Kind::Word, "attributes") if self.eat(Kind::AttributeGroup) => {
                self.expect(Kind::Equals)?;
                if self.keeps_wording() { self.note_attributes()? } else { self.skip_group()? }
            }
            (Kind::Word, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order()?,
            (Kind::Comdat, _) => {
                self.expect(Kind::Equals)?;
                self.expect_word("comdat")?;
                self.expect(Kind::Word)?;
            }
            (Kind::Summary, _) => {
                self.expect(Kind::Equals)?;
                self.expect(Kind::Label)?;
                self.skip_group()?;
            }
            _ => {
                self.seek(first);
                return self.expected("`define`, `declare`, a global, a type or metadata");
            }
        }
        Ok(())
    }

    pub(super) fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.eat(Kind::Comma) && self.at(Kind::OpenBrace)) {
            self.skip_group()?;
        }
        self.skip_group()
    }

    /// Skips linkage and the like, and returns the keyword that says what kind of symbol this is.
    pub(super) fn symbol_keyword(&mut self) -> Result<&'a str> {
        let first = self.token;
        while !matches!(self.word(), "global" | "constant" | "alias" | "ifunc") {
            if !self.eat(Kind::Word) {
                self.seek(first);
                return self.expected("`global` or `constant`");
            }
            if self.at(Kind::OpenParen) {
                self.skip_group()?;
            }
        }
        let keyword = self.word();
        self.advance();
        Ok(keyword)
    }

    /// Gives a symbol its place in the module, so that it can be used before it is read.
    pub(super) fn reserve_symbol(&mut self, name: Token, keyword: &str) -> Result<()> {
        let key = self.contents(name);
        if self.outline.symbols.contains_key(&key) {
            return self.defined_twice(name);
        }
        let symbol = match keyword {
            "function" => Symbol::Function(self.add_function(&key, name.span)),
            "ifunc" => Symbol::IndirectFunction,
            "alias" => Symbol::Alias(Lazy::Unread(self.visit(name, |parser| {
                parser.advance();
                parser.advance();
                parser.symbol_keyword().map(|_| parser.token)
            })?)),
            _ => {
                self.module.globals.push(Global {
                    name: key.to_string(),
                    ty: self.types.void,
                    initialiser: None,
                    constant: false,
                    linkage: Linkage::External,
                    thread_local: false,
                    alignment: 1,
                    library: self.author == Author::Library,
                    span: name.span,
                });
                Symbol::Global(GlobalId::new(self.module.globals.len() - 1))
            }
        };
        self.outline.symbols.insert(key, symbol);
        Ok(())
    }

    pub(super) fn add_function(&mut self, name: &str, span: Span) -> FunctionId {
        let function = self.blank_function(name, span);
        self.module.functions.push(function);
        let id = FunctionId::new(self.module.functions.len() - 1);
        self.outline.unread_functions.insert(id);
        id
    }

    fn blank_function(&self, name: &str, span: Span) -> Function {
        Function { library: self.author == Author::Library, ..Function::blank(name, self.types.void, span) }
    }

    /// The type of something that occupies memory, whose size a pointer must be able to span.
    pub(super) fn object_type(&mut self) -> Result<TypeId> {
        let first = self.token;
        let ty = self.sized_type()?;
        self.notebook.object_type = self.since(first);
        self.require_addressable(ty, self.since(first))?;
        Ok(ty)
    }

    fn require_addressable(&self, ty: TypeId, span: Span) -> Result<()> {
        let width = self.module.types.pointer_width();
        if u128::from(self.module.types.allocation_size(ty)) >> width != 0 {
            return self.fail(span, format!("{} is too large for {width}-bit pointers", self.spell(ty)));
        }
        Ok(())
    }

    fn global(&mut self, name: Token) -> Result<()> {
        self.symbol_gap(name);
        self.expect(Kind::Equals)?;
        let (first, linkage) = (self.token, self.word().parse().unwrap_or_default());
        self.linkage_gap(name, first);
        let keyword = self.symbol_keyword()?;
        if matches!(keyword, "alias" | "ifunc") {
            let target = Operand::Constant(self.alias_target()?);
            let alias = self.module.direct_callee(target).filter(|_| keyword == "alias");
            let alias = alias.map(|function| (self.contents(name).into_owned(), function));
            self.module.aliases.extend(alias);
            return self.global_properties().map(drop);
        }
        let prefix = self.slice(self.since(first));
        let has = |word| prefix.split_whitespace().any(|written| written == word);
        let type_start = self.token;
        let mut ty = self.value_type()?;
        self.require_addressable(ty, self.since(type_start))?;
        let mut initialiser = None;
        if !has("external") && !has("extern_weak") {
            self.require_size(ty, self.since(type_start))?;
            initialiser = Some(self.constant(ty)?);
        }
        if self.lacks_definition(ty) {
            (ty, initialiser) = (self.type_of_unknown_size()?, None);
        }
        let (alignment, variable) = self.global_properties()?;
        let id = match self.outline.symbols.get(&self.contents(name)) {
            Some(&Symbol::Global(id)) if self.module.globals[id].ty == self.types.void => id,
            Some(Symbol::Ambiguous) => return Ok(()),
            _ if initialiser.is_none() => return Ok(()),
            _ => return self.defined_twice(name),
        };
        self.module.globals[id] = Global {
            name: self.contents(name).into_owned(),
            ty,
            initialiser: initialiser.filter(|_| !has("externally_initialized")),
            constant: keyword == "constant",
            linkage,
            thread_local: prefix.contains("thread_local"),
            alignment: alignment.unwrap_or(self.module.types.alignment(ty)),
            library: self.author == Author::Library,
            span: self.since(name),
        };
        self.notebook.item = Some((ItemKind::Symbol(Import::Global(id)), None));
        variable.map_or(Ok(()), |variable| self.describe_global(id, variable))
    }

    /// Returns the alignment and the `!dbg` node.
    fn global_properties(&mut self) -> Result<(Option<u64>, Option<Token>)> {
        let (mut alignment, mut variable) = (None, None);
        while self.eat(Kind::Comma) {
            if self.at(Kind::MetadataName) {
                let (name, node) = self.attachment()?;
                variable = variable.or((name == "dbg").then_some(node));
            } else if self.eat_word("align") {
                alignment = Some(self.alignment()?);
            } else {
                self.expect(Kind::Word)?;
                if self.at(Kind::String) || self.at(Kind::OpenParen) {
                    self.skip_group()?;
                }
            }
        }
        while (self.at(Kind::AttributeGroup) || self.at(Kind::String))
            && self.function_attribute(&mut Default::default())?
        {}
        Ok((alignment, variable))
    }

    fn function(&mut self, first: Token, has_body: bool) -> Result<()> {
        while self.at(Kind::MetadataName) {
            self.attachment()?;
        }
        let (opening, linkage) = (self.token, self.word().parse().unwrap_or_default());
        let promises = self.promises()?;
        let (result_start, result) = (self.token.span, self.any_type()?);
        if matches!(self.module.types[result], Type::Function { .. }) {
            return self.fail(self.previous, "a function cannot return a function");
        }
        let result_attributes = self.attributes_for(promises, result)?;
        let name = self.expect(Kind::Global)?;
        self.linkage_gap(name, opening);
        if let Some(&Symbol::Function(id)) = self.outline.symbols.get(&self.contents(name))
            && !result_attributes.zeroext
        {
            self.gap(Span { end: result_start.start, ..result_start }, Gap::Extension(id));
        }
        self.symbol_gap(name);
        self.body.reset(result);
        let (parameters, variadic) = self.parameter_list(|parser| {
            let ty = parser.value_type()?;
            let attributes = parser.value_attributes(ty)?;
            let name = parser.at(Kind::Local).then(|| parser.advance());
            let register = parser.define_register(name, ty)?;
            if attributes.byval.is_some() {
                parser.note_local(register);
            }
            Ok(attributes)
        })?;
        self.gap(Span { start: self.previous.end, ..self.previous }, Gap::Properties);
        let header = Function {
            result,
            result_attributes,
            parameters,
            variadic,
            linkage,
            ..self.blank_function(&self.contents(name), self.since(first))
        };
        let mut function = self.function_properties(header, has_body)?;
        let id = match self.outline.symbols.get(&self.contents(name)) {
            Some(&Symbol::Function(id)) if self.outline.unread_functions.remove(&id) => id,
            _ if !has_body => return Ok(()),
            Some(Symbol::Ambiguous) => {
                function.name += " #";
                let earlier = self.module.functions.iter().filter(|it| it.name.starts_with(&function.name)).count();
                function.name += &(earlier + 1).to_string();
                self.module.functions.push(function.clone());
                FunctionId::new(self.module.functions.len() - 1)
            }
            _ => return self.defined_twice(name),
        };
        let header = self.slice(self.since(first));
        if has_body {
            self.expect(Kind::OpenBrace)?;
        }
        // No other compiler starts a function so. Its poison differs from clang's, and `llvm.ident` may have been cut.
        if self.slice(self.token.span) == "start:" && header.contains(" unnamed_addr") {
            self.module.compiler.get_or_insert_with(|| "rustc".into());
        }
        self.notebook.item = Some((ItemKind::Symbol(Import::Function(id)), self.phrase_from(self.item_start())));
        if has_body {
            self.function_body(id)?;
        }
        self.give_locals_their_types();
        function.debug_records = std::mem::take(&mut self.body.debug_records);
        function.registers = std::mem::take(&mut self.body.registers);
        function.blocks = std::mem::take(&mut self.body.blocks);
        function.edges = std::mem::take(&mut self.body.edges);
        function.bindings = std::mem::take(&mut self.body.bindings);
        self.module.functions[id] = function;
        Ok(())
    }

    /// Reads what follows the parameters.
    fn function_properties(&mut self, mut function: Function, has_body: bool) -> Result<Function> {
        let mut traits = FunctionTraits::default();
        let mut obstacle =
            self.outline.startup_section.as_ref().map(|name| format!("code run from the section `{name}`"));
        while !starts_item(self.word()) && (has_body || self.on_same_line()) {
            if let keyword @ ("personality" | "prefix" | "prologue") = self.word() {
                self.advance();
                let ty = self.value_type()?;
                self.constant(ty)?;
                if keyword == "prologue" {
                    obstacle = Some("prologue data".into());
                }
            } else if has_body && self.at(Kind::MetadataName) {
                if let ("dbg", node) = self.attachment()?
                    && self.has_debug_node(node)
                {
                    let scope = self.scope(node)?;
                    function.subprogram = Some(self.module.debug.scopes[scope].subprogram);
                }
            } else if is_opcode(self.word()) || !self.function_attribute(&mut traits)? {
                break;
            }
        }
        if traits.null_is_valid {
            obstacle = Some("the attribute `null_pointer_is_valid`".into());
        }
        self.module.optimiser_marks |= has_body && traits.inferred;
        self.body.entry_obstacle = obstacle;
        self.body.flushes_subnormals = traits.flushes_subnormals;
        let FunctionTraits { optnone, noreturn, nomerge, pledges, .. } = traits;
        Ok(Function { optnone, noreturn, nomerge, pledges, ..function })
    }
}

//! Turns debug metadata into locations, scopes, variables and their bindings.

use super::metadata::Node;
use super::{Kind, Parser, Result, Token};
use crate::ir::*;
use rustc_hash::FxHashMap;

/// What has been made of each node, by the node's place in the text. `None` marks one that is being read.
#[derive(Default)]
pub(super) struct DebugCache {
    locations: FxHashMap<u32, Option<LocationId>>,
    scopes: FxHashMap<u32, Option<LexicalScopeId>>,
    variables: FxHashMap<u32, VariableId>,
    files: FxHashMap<Option<u32>, usize>,
    files_by_path: FxHashMap<String, usize>,
    pub types: FxHashMap<u32, SourceTypeId>,
    /// The node of each source type, in the order of their ids.
    pub type_nodes: Vec<Token>,
}

/// What a `!DIExpression` does to its operand.
#[derive(PartialEq)]
enum Expression {
    Nothing,
    Dereference,
    Other,
}

fn position(node: &Node) -> (u32, u32) {
    (node.number("line").unwrap_or(0), node.number("column").unwrap_or(0))
}

impl Parser<'_> {
    pub(super) fn file(&mut self, reference: Option<Token>) -> Result<usize> {
        let first = reference.map(|reference| self.resolve(reference)).transpose()?;
        let key = first.map(|first| first.span.start);
        if let Some(&file) = self.debug.files.get(&key) {
            return Ok(file);
        }
        let node = self.node(first.unwrap_or_default())?;
        let name = self.string_field(&node, "filename");
        // clang spells one file in several ways: whole or relative to a directory, and standard input as `-`.
        let path = match name.as_str() {
            "-" | "<stdin>" => "-".into(),
            _ if name.starts_with('/') => name.clone(),
            _ => format!("{}/{name}", self.string_field(&node, "directory")),
        };
        let path = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/");
        // The compile unit's is read first.
        let own = self.debug.files.is_empty().then_some(self.file);
        let file = *self.debug.files_by_path.entry(path).or_insert_with(|| {
            self.module.debug.files.push(DebugFile { name, own });
            self.module.debug.files.len() - 1
        });
        self.debug.files.insert(key, file);
        Ok(file)
    }

    fn node_number(&self, reference: Token) -> Option<u32> {
        (reference.kind == Kind::MetadataNumber).then(|| self.bare(reference).parse().ok()).flatten()
    }

    fn required_field(&self, node: &Node, key: &str) -> Result<Token> {
        node.field(key).map_or_else(|| self.fail(node.first.span, format!("this node has no `{key}`")), Ok)
    }

    pub(super) fn location_if_any(&mut self, reference: Token) -> Result<Option<LocationId>> {
        self.has_debug_node(reference).then(|| self.location(reference)).transpose()
    }

    fn location(&mut self, reference: Token) -> Result<LocationId> {
        // Inlining can chain locations to any depth, so this is a loop.
        let mut unread = Vec::new();
        let mut next = Some(reference);
        let mut outer = None;
        while let Some(reference) = next {
            let key = self.resolve(reference)?.span.start;
            match self.debug.locations.get(&key) {
                Some(None) => return self.fail(reference.span, "this location is inlined at itself"),
                Some(&known) => (outer, next) = (known, None),
                None => {
                    self.debug.locations.insert(key, None);
                    let node = self.node_of_kind(reference, "DILocation")?;
                    let scope = self.scope(self.required_field(&node, "scope")?)?;
                    unread.push((key, position(&node), scope, self.node_number(reference)));
                    next = node.field("inlinedAt");
                }
            }
        }
        for (key, (line, column), scope, node) in unread.into_iter().rev() {
            self.module.debug.locations.push(DebugLocation { line, column, scope, inlined_at: outer, node });
            outer = Some(LocationId::new(self.module.debug.locations.len() - 1));
            self.debug.locations.insert(key, outer);
        }
        Ok(outer.expect("the first location was either known or has been read"))
    }

    pub(super) fn scope(&mut self, mut reference: Token) -> Result<LexicalScopeId> {
        // Each `else if` nests one block deeper, so this is a loop.
        let mut unread = Vec::new();
        let mut outer = loop {
            let key = self.resolve(reference)?.span.start;
            match self.debug.scopes.get(&key) {
                Some(None) => return self.fail(reference.span, "this scope is inside itself"),
                Some(&Some(known)) => break known,
                None => self.debug.scopes.insert(key, None),
            };
            let (node, number) = (self.node(reference)?, self.node_number(reference));
            match node.kind {
                "DISubprogram" => break self.subprogram(&node, number)?,
                "DILexicalBlock" => unread.push((key, node.field("file"), Some(position(&node)), number)),
                "DILexicalBlockFile" => unread.push((key, node.field("file"), None, number)),
                _ => {
                    return self
                        .fail(reference.span, format!("{} is not a function or block", self.quote(reference.span)));
                }
            }
            reference = self.required_field(&node, "scope")?;
        };
        for (key, file, start, node) in unread.into_iter().rev() {
            let LexicalScope { subprogram, file: outer_file, .. } = self.module.debug.scopes[outer];
            let file = if file.is_some() { self.file(file)? } else { outer_file };
            outer = self.add_scope(key, LexicalScope { parent: Some(outer), subprogram, file, start, node });
        }
        Ok(outer)
    }

    fn add_scope(&mut self, key: u32, scope: LexicalScope) -> LexicalScopeId {
        let id = LexicalScopeId::new(self.module.debug.scopes.len());
        self.module.debug.scopes.push(scope);
        self.debug.scopes.insert(key, Some(id));
        id
    }

    /// Returns its outermost scope.
    fn subprogram(&mut self, node: &Node, number: Option<u32>) -> Result<LexicalScopeId> {
        let signature = self.node(node.field("type").unwrap_or_default())?.field("types");
        let result = self.tuple(signature)?.first().copied();
        let result = self.source_type(result)?;
        let name = self.string_field(node, if node.field("name").is_some() { "name" } else { "linkageName" });
        let subprogram = SubprogramId::new(self.module.debug.subprograms.len());
        self.module.debug.subprograms.push(Subprogram { name, result });
        let file = self.file(node.field("file"))?;
        Ok(self.add_scope(
            node.first.span.start,
            LexicalScope { parent: None, subprogram, file, start: Some(position(node)), node: number },
        ))
    }

    fn variable(&mut self, reference: Token, kind: &str) -> Result<VariableId> {
        let key = self.resolve(reference)?.span.start;
        if let Some(&variable) = self.debug.variables.get(&key) {
            return Ok(variable);
        }
        let node = self.node_of_kind(reference, kind)?;
        let scope = node.field("scope").unwrap_or_default();
        let is_local = matches!(
            self.slice(self.resolve(scope)?.span),
            "!DISubprogram" | "!DILexicalBlock" | "!DILexicalBlockFile"
        );
        let file = node.field("file").filter(|_| kind == "DIGlobalVariable");
        let variable = Variable {
            defined_at: file.map(|file| self.file(Some(file))).transpose()?.zip(node.number("line")),
            name: self.string_field(&node, "name"),
            ty: self.source_type(node.field("type"))?,
            scope: if is_local { Some(self.scope(scope)?) } else { None },
            argument: node.number("arg").filter(|&number| number > 0),
        };
        let id = VariableId::new(self.module.debug.variables.len());
        self.module.debug.variables.push(variable);
        self.debug.variables.insert(key, id);
        Ok(id)
    }

    pub(super) fn describe_global(&mut self, global: GlobalId, reference: Token) -> Result<()> {
        if !self.has_debug_node(reference) {
            return Ok(());
        }
        let node = self.node_of_kind(reference, "DIGlobalVariableExpression")?;
        let variable = self.variable(self.required_field(&node, "var")?, "DIGlobalVariable")?;
        let expression = node.field("expr").map(|expression| self.debug_expression(expression)).transpose()?;
        // A string literal is described as a variable with no name.
        if expression.is_none_or(|expression| expression == Expression::Nothing)
            && !self.module.debug.variables[variable].name.is_empty()
        {
            self.module.debug.globals.push((global, variable));
        }
        Ok(())
    }

    fn debug_expression(&mut self, reference: Token) -> Result<Expression> {
        let node = self.node_of_kind(reference, "DIExpression")?;
        Ok(match (node.field_count(), node.text("")) {
            (0, _) => Expression::Nothing,
            (1, "DW_OP_deref") => Expression::Dereference,
            _ => Expression::Other,
        })
    }

    /// Reads a debug record or a call of a debug intrinsic, if one is next.
    pub(super) fn debug_binding(&mut self) -> Result<bool> {
        let first = self.token;
        let is_record = self.at(Kind::DebugRecord);
        if !is_record && !self.skip_to_debug_intrinsic() {
            return Ok(false);
        }
        let name = self.advance();
        let kind = self.slice(name.span).rsplit(['.', '_']).next().unwrap_or_default();
        let (arguments, _) = self.parameter_list(|parser| {
            parser.eat_word("metadata");
            Ok((parser.token, parser.metadata_operand()?))
        })?;
        let mut arguments = &arguments[..];
        let mut location = None;
        if is_record && let [rest @ .., (last, _)] = arguments {
            (arguments, location) = (rest, self.location_if_any(*last)?);
        }
        _ = self.eat(Kind::AttributeGroup) || self.eat_word("nounwind");
        while self.eat(Kind::Comma) {
            if let ("dbg", node) = self.attachment()? {
                location = self.location_if_any(node)?;
            }
        }
        let (variable, place, fragment) = match (kind, arguments) {
            _ if !arguments.iter().all(|it| self.has_debug_node(it.0)) => return Ok(true),
            // With an offset, as before LLVM 6.
            ("value", [_, _, _, _]) => return Ok(true),
            ("label", &[(label, _), ..]) => {
                let first = self.resolve(label)?;
                let node = self.node(first)?;
                let label = (self.next_instruction(), self.string_field(&node, "name"));
                self.module.debug.label_locations.extend(location.map(|location| (label.0, location)));
                self.module.debug.labels.push(label);
                return Ok(true);
            }
            ("declare" | "addr" | "value", &[(_, operand), (variable, _), (expression, _)]) => {
                let fragment = self.fragment(operand.filter(|_| kind == "value"), expression)?;
                (variable, self.place(operand, expression, kind != "value")?, fragment)
            }
            ("assign", &[(_, value), (variable, _), (expression, _), _, (_, address), (address_expression, _)]) => {
                let in_memory = self.defined(address).is_some();
                match self.debug_expression(expression)? {
                    // A store to a part leaves the variable where it is.
                    Expression::Other if in_memory => return Ok(true),
                    _ if in_memory => (variable, self.place(address, address_expression, true)?, None),
                    _ => (variable, self.place(value, expression, false)?, self.fragment(value, expression)?),
                }
            }
            _ => {
                return self
                    .fail(self.since(first), format!("these are not the operands of {}", self.quote(name.span)));
            }
        };
        let variable = self.variable(variable, "DILocalVariable")?;
        self.body.bindings.push(DebugBinding { before: self.next_instruction(), variable, place, fragment, location });
        Ok(true)
    }

    fn skip_to_debug_intrinsic(&mut self) -> bool {
        let (first, previous) = (self.token, self.previous);
        self.eat_word("tail");
        if self.eat_word("call")
            && self.address_space().is_ok()
            && self.eat_word("void")
            && self.slice(self.token.span).starts_with("@llvm.dbg.")
        {
            return true;
        }
        self.seek(first);
        self.previous = previous;
        false
    }

    fn defined(&self, operand: Option<Operand>) -> Option<Operand> {
        operand.filter(|&operand| match operand {
            Operand::Register(_) => true,
            Operand::Constant(constant) => !matches!(
                self.module.constants[constant].kind,
                ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Unsupported(_)
            ),
        })
    }

    /// Understands what is left when an optimiser takes a struct apart: a shift, a truncation, and the fragment.
    fn fragment(&mut self, operand: Option<Operand>, expression: Token) -> Result<Option<Fragment>> {
        let words = self.node(expression)?.texts();
        let number = |word: &str| word.parse::<u32>().ok();
        let [steps @ .., "DW_OP_LLVM_fragment", start, bits] = &words[..] else { return Ok(None) };
        let Some((start, bits)) = number(start).zip(number(bits)) else { return Ok(None) };
        let (shift, mut steps) = match steps {
            ["DW_OP_constu", shift, "DW_OP_shr", rest @ ..] => (number(shift), rest),
            _ => (Some(0), steps),
        };
        while let ["DW_OP_LLVM_convert", width, _, rest @ ..] = steps
            && number(width) >= Some(bits)
        {
            steps = rest;
        }
        let is_plain = matches!(steps, [] | ["DW_OP_stack_value"]);
        let source = self.defined(operand).zip(shift).filter(|&(operand, shift)| {
            let ty = self.operand_type(operand);
            let fits = u64::from(shift) + u64::from(bits) <= self.module.types.store_size(ty).saturating_mul(8);
            is_plain && fits && self.type_obstacle(ty).is_none()
        });
        Ok(Some(Fragment { start: start.into(), bits: bits.into(), source }))
    }

    fn place(&mut self, operand: Option<Operand>, expression: Token, is_address: bool) -> Result<Place> {
        let expression = self.debug_expression(expression)?;
        let Some(operand) = self.defined(operand) else { return Ok(Place::Unknown) };
        let ty = self.operand_type(operand);
        Ok(match (expression, is_address) {
            (Expression::Nothing, true) | (Expression::Dereference, false) if ty == self.types.pointer => {
                Place::Address(operand)
            }
            (Expression::Nothing, false) if self.type_obstacle(ty).is_none() => Place::Value(operand),
            _ => Place::Unknown,
        })
    }
}

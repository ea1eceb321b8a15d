//! Reads metadata nodes on demand. A reference to a node is just its first token.

use super::body::User;
use super::keywords::is_pledge;
use super::{Author, Kind, Parser, Result, Token};
use crate::ir::{Attributes, Instruction, Operand, Operation, TypeId};
use smallvec::SmallVec;
use std::str::FromStr;

/// A specialised node such as `!DILocation(line: 3, scope: !7)`.
pub(super) struct Node<'a> {
    pub kind: &'a str,
    pub first: Token,
    /// The key, the value's first token, and its whole text.
    fields: SmallVec<[(&'a str, Token, &'a str); 12]>,
}

impl<'a> Node<'a> {
    /// The value's first token, unless it is missing or `null`.
    pub fn field(&self, key: &str) -> Option<Token> {
        self.fields.iter().find(|field| field.0 == key && field.2 != "null").map(|field| field.1)
    }

    /// The value as written, or "".
    pub fn text(&self, key: &str) -> &'a str {
        self.fields.iter().find(|field| field.0 == key).map_or("", |field| field.2)
    }

    /// Each value as written.
    pub fn texts(&self) -> Vec<&'a str> {
        self.fields.iter().map(|field| field.2).collect()
    }

    pub fn field_count(&self) -> usize {
        self.fields.len()
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key).parse().ok()
    }
}

impl<'a> Parser<'a> {
    pub(super) fn metadata_number(&self, name: Token) -> Result<u32> {
        self.bare(name).parse().or_else(|_| self.fail(name.span, "this number does not fit in 32 bits"))
    }

    pub(super) fn note_metadata_use(&mut self) {
        if self.is_cut(self.token) {
            self.outline.metadata_uses.push(self.token);
        }
    }

    /// Skips a node's number, a string, or a node written in place.
    pub(super) fn metadata_reference(&mut self) -> Result<Token> {
        let first = self.token;
        match first.kind {
            Kind::MetadataNumber | Kind::MetadataString => {}
            Kind::Bang | Kind::MetadataName => {
                self.advance();
                let (opener, what) =
                    if first.kind == Kind::Bang { (Kind::OpenBrace, "`{`") } else { (Kind::OpenParen, "`(`") };
                if !self.at(opener) {
                    return self.expected(what);
                }
            }
            _ => return self.expected("metadata"),
        }
        self.skip_group()?;
        Ok(first)
    }

    /// Reads metadata in the place of an argument, and returns the value that it wraps, if any.
    pub(super) fn metadata_operand(&mut self) -> Result<Option<Operand>> {
        if self.keeps_wording() && self.slice(self.token.span) == "!DIArgList" {
            // Its registers need gaps.
            self.advance();
            return self.nested(|parser| parser.parameter_list(Self::metadata_operand)).map(|_| None);
        }
        if self.slice(self.token.span).starts_with('!') {
            return self.metadata_reference().map(|_| None);
        }
        let earlier_uses = self.body.uses.len();
        let (value, _) = self.typed_operand()?;
        if let Some(operand_use) = self.body.uses.get_mut(earlier_uses) {
            operand_use.user = User::DebugInfo;
        }
        Ok(Some(value))
    }

    /// Reads `!name !node`.
    pub(super) fn attachment(&mut self) -> Result<(&'a str, Token)> {
        let name = self.expect(Kind::MetadataName)?;
        Ok((self.bare(name), self.metadata_reference()?))
    }

    /// The first token of the node that a reference stands for.
    pub(super) fn resolve(&self, reference: Token) -> Result<Token> {
        if reference.kind != Kind::MetadataNumber {
            return Ok(reference);
        }
        let node = self.outline.metadata.get(self.metadata_number(reference)?);
        node.map_or_else(|| self.not_defined(reference), Ok)
    }

    /// Anything but a specialised node has no kind and no fields.
    pub(super) fn node(&mut self, reference: Token) -> Result<Node<'a>> {
        let first = self.resolve(reference)?;
        let mut node = Node { kind: "", first, fields: SmallVec::new() };
        if first.kind != Kind::MetadataName {
            return Ok(node);
        }
        node.kind = self.bare(first);
        self.visit(first, |parser| {
            parser.advance();
            parser.expect(Kind::OpenParen)?;
            parser.list(Kind::CloseParen, |parser| {
                let key = parser.at(Kind::Label).then(|| parser.advance()).map_or("", |key| parser.bare(key));
                let value = parser.metadata_field(Kind::CloseParen)?;
                node.fields.push((key, value, parser.slice(parser.since(value))));
                Ok(())
            })
        })?;
        Ok(node)
    }

    pub(super) fn node_of_kind(&mut self, reference: Token, kind: &str) -> Result<Node<'a>> {
        let node = self.node(reference)?;
        if node.kind != kind {
            return self.fail(reference.span, format!("{} is not a `!{kind}`", self.quote(reference.span)));
        }
        Ok(node)
    }

    /// Skips to the end of a field, and returns its first token.
    fn metadata_field(&mut self, closer: Kind) -> Result<Token> {
        _ = self.eat_word("distinct") || self.eat_word("metadata");
        let first = self.token;
        loop {
            self.skip_group()?;
            if self.at(Kind::Comma) || self.at(Kind::Label) || self.at(closer) {
                return Ok(first);
            }
        }
    }

    /// The first token of each element of `!{...}`; none for anything else.
    pub(super) fn tuple(&mut self, reference: Option<Token>) -> Result<Vec<Token>> {
        match reference.filter(|&it| !self.is_cut(it)).map(|reference| self.resolve(reference)).transpose()? {
            Some(first) if first.kind == Kind::Bang => self.visit(first, |parser| {
                parser.advance();
                parser.expect(Kind::OpenBrace)?;
                parser.list(Kind::CloseBrace, |parser| parser.metadata_field(Kind::CloseBrace))
            }),
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn string_field(&self, node: &Node, key: &str) -> String {
        let string = node.field(key).filter(|token| token.kind == Kind::String);
        string.map(|token| self.contents(token).into_owned()).unwrap_or_default()
    }

    pub(super) fn read_named_metadata(&mut self) -> Result<()> {
        if self.author == Author::Library {
            return Ok(());
        }
        let identities = self.tuple(self.outline.named_metadata.get("llvm.ident").copied())?;
        let identity = self.tuple(identities.first().copied())?;
        let string = identity.first().filter(|token| token.kind == Kind::MetadataString);
        self.module.compiler = string.map(|&token| self.contents(token).into_owned());
        let units = self.outline.named_metadata.get("llvm.dbg.cu").copied();
        for unit in self.tuple(units.filter(|&it| self.has_debug_node(it)))? {
            let file = self.node(unit)?.field("file");
            self.file(file)?;
        }
        Ok(())
    }

    pub(super) fn instruction_attachment(&mut self, instruction: &mut Instruction) -> Result<()> {
        let (name, node) = self.attachment()?;
        match (name, &mut instruction.operation) {
            ("dbg", _) => instruction.location = self.location_if_any(node)?,
            ("range" | "align" | "dereferenceable" | "dereferenceable_or_null", Operation::Load { .. })
            | ("range", Operation::Call(_))
                if self.is_cut(node) =>
            {
                self.do_without_promise(name, instruction)
            }
            ("nosanitize", _) => instruction.instrumentation = true,
            (
                "noundef" | "nonnull" | "align" | "range" | "dereferenceable" | "dereferenceable_or_null",
                Operation::Load { promises, .. },
            ) => {
                self.promise(name, node, instruction.ty, promises.get_or_insert_default())?;
            }
            ("range", Operation::Call(call)) => {
                self.promise(name, node, instruction.ty, &mut call.result_attributes)?
            }
            // The printer's spelling of what cannot be checked. The callee is only there to make it a call.
            ("unsupported", operation @ (Operation::Call(_) | Operation::Unsupported { .. })) => {
                if let [description @ Token { kind: Kind::MetadataString, .. }] = self.tuple(Some(node))?[..] {
                    let operands = operation.operands().into_iter().skip(1).collect();
                    *operation = Operation::Unsupported { construct: self.contents(description).into(), operands };
                }
            }
            _ => instruction.pledges.extend(Some(format!("!{name}")).filter(|it| is_pledge(it))),
        }
        Ok(())
    }

    fn promise(&mut self, name: &str, node: Token, ty: TypeId, promises: &mut Attributes) -> Result<()> {
        match name {
            "noundef" => promises.noundef = true,
            "nonnull" => promises.nonnull = true,
            "align" | "dereferenceable" | "dereferenceable_or_null" => {
                let [bytes] = self.tuple(Some(node))?[..] else {
                    return self.fail(node.span, format!("`!{name}` needs one number"));
                };
                let bytes = self.visit(bytes, |parser| {
                    parser.value_type()?;
                    if name == "align" { parser.alignment() } else { parser.parsed("a number of bytes") }
                })?;
                if name == "align" {
                    promises.alignment = Some(bytes)
                } else {
                    promises.make_dereferenceable(name, bytes)
                }
            }
            _ => {
                let bounds = self.tuple(Some(node))?;
                if bounds.is_empty() || !bounds.len().is_multiple_of(2) {
                    return self.fail(node.span, "`!range` needs pairs of bounds");
                }
                let lane = self.shape(ty).1;
                let mut bound = |first| {
                    self.visit(first, |parser| parser.expect_type(lane).and_then(|()| parser.range_bound(lane)))
                };
                promises.ranges =
                    bounds.chunks(2).map(|pair| Ok((bound(pair[0])?, bound(pair[1])?))).collect::<Result<_>>()?;
            }
        }
        Ok(())
    }
}

//! Keeps the words of what is read, if the module is to have its wording.

use super::outline::Symbol;
use super::{Kind, Parser, Result, Token};
use crate::ir::wording::{Gap, Item, ItemKind, Phrase};
use crate::ir::{Import, Linkage, RegisterId, Span};

#[derive(Default)]
pub(super) struct Notebook {
    /// Those met since the last phrase, in the order of the text.
    gaps: Vec<(Span, Gap)>,
    /// Where the last item of the top level ends.
    item_end: u32,
    /// Of the item being read: what it is, and its phrase if that ends before the item does.
    pub item: Option<(ItemKind, Option<Phrase>)>,
    /// The last that was read.
    pub object_type: Span,
    /// The locals of this function, each with the type that it holds.
    pointees: Vec<(RegisterId, Span)>,
}

impl Parser<'_> {
    pub(super) fn keeps_wording(&self) -> bool {
        self.module.wording.is_some()
    }

    pub(super) fn gap(&mut self, span: Span, gap: Gap) {
        if self.keeps_wording() {
            self.notebook.gaps.push((span, gap));
        }
    }

    /// From this byte to the end of the last token that was read.
    pub(super) fn phrase_from(&mut self, start: u32) -> Option<Phrase> {
        self.keeps_wording().then(|| self.phrase(start, self.previous.end))
    }

    pub(super) fn phrase(&mut self, mut start: u32, end: u32) -> Phrase {
        let mut phrase = Phrase { words: String::with_capacity((end - start) as usize), gaps: Vec::new() };
        for (span, gap) in self.notebook.gaps.drain(..) {
            // The others were met on a visit to an alias.
            if start <= span.start && span.end <= end {
                phrase.words += &self.text[start as usize..span.start as usize];
                phrase.gaps.push((phrase.words.len() as u32, gap));
                start = span.end;
            }
        }
        phrase.words += &self.text[start as usize..end as usize];
        phrase
    }

    /// Where the item being read begins, with the comments above it.
    pub(super) fn item_start(&self) -> u32 {
        (self.text.len() - self.text[self.notebook.item_end as usize..].trim_start().len()) as u32
    }

    /// After an item of the top level, which began with `first`.
    pub(super) fn note_item(&mut self, first: Token) {
        if !self.keeps_wording() {
            return;
        }
        // Metadata is jumped over, so its last token is not known.
        let end = match self.previous.end > first.span.start {
            true => self.previous.end,
            false => self.text[..self.token.span.start as usize].trim_end().len() as u32,
        };
        let (start, (kind, phrase)) = (self.item_start(), self.notebook.item.take().unwrap_or((ItemKind::Other, None)));
        let space = &self.text[std::mem::replace(&mut self.notebook.item_end, end) as usize..start as usize];
        let phrase = phrase.unwrap_or_else(|| self.phrase(start, end));
        let item = Item { follows_blank_line: space.matches('\n').count() > 1, phrase, kind };
        self.module.wording.get_or_insert_default().items.push(item);
    }

    pub(super) fn note_attributes(&mut self) -> Result<()> {
        self.expect(Kind::OpenBrace)?;
        let (phrase, mut attributes) = (self.phrase_from(self.item_start()), Vec::new());
        while let (first, true) = (self.token, self.function_attribute(&mut Default::default())?) {
            attributes.push(self.slice(self.since(first)).into());
        }
        self.notebook.item = Some((ItemKind::Attributes(attributes), phrase));
        self.expect(Kind::CloseBrace).map(drop)
    }

    /// Leaves a gap for the name, unless it is that of an alias or the like.
    pub(super) fn symbol_gap(&mut self, name: Token) {
        self.gap_about(name, name.span, &Gap::Symbol);
    }

    /// Leaves a gap for the linkage that this token gives to the named symbol, if that is local.
    pub(super) fn linkage_gap(&mut self, name: Token, word: Token) {
        if self.slice(word.span).parse().is_ok_and(Linkage::is_local) {
            self.gap_about(name, Span { end: word.span.end + 1, ..word.span }, &Gap::Linkage);
        }
    }

    fn gap_about(&mut self, name: Token, span: Span, gap: &dyn Fn(Import) -> Gap) {
        match self.keeps_wording().then(|| self.outline.symbols.get(&self.contents(name))).flatten() {
            Some(&Symbol::Function(id)) => self.gap(span, gap(Import::Function(id))),
            Some(&Symbol::Global(id)) => self.gap(span, gap(Import::Global(id))),
            _ => {}
        }
    }

    /// The register is a local that holds the type which was last read as an object's.
    pub(super) fn note_local(&mut self, register: RegisterId) {
        if self.module.has_typed_pointers() {
            self.notebook.pointees.push((register, self.notebook.object_type));
        }
    }

    /// Waits until the function has been checked, since in that all pointers are alike.
    pub(super) fn give_locals_their_types(&mut self) {
        for (register, pointee) in std::mem::take(&mut self.notebook.pointees) {
            self.body.registers[register].ty = self.module.types.typed_pointer(self.slice(pointee));
        }
    }
}

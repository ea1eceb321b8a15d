//! The inputs of a run: their values, and the list of those that it has read.

mod homes;

use super::contents::Cause;
use super::here::Here;
use super::number::Number;
use super::outcome::{Flow, Position};
use super::parts::Part;
use super::source_types::Notation;
use super::value::{ObjectId, Provenance, Scalar, Value};
use crate::inputs::{InputKey, Inputs, Scopes, Site};
use crate::ir::{FunctionId, TypeId};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Later inputs still have their values, but are not listed.
const MOST_LISTED: usize = 200_000;

pub(super) struct Reads<'i> {
    inputs: &'i mut Inputs,
    big_endian: bool,
    list: Vec<Read>,
    seen: FxHashSet<InputKey>,
    made_symbolic: Vec<Site>,
}

#[derive(Clone, Debug)]
pub(super) struct Read {
    /// For `InputKey::Byte`, of the first of `width / 8` bytes.
    pub key: InputKey,
    pub width: u32,
    pub notation: Notation,
    /// How many instructions had begun, the library's included.
    pub step: usize,
    /// The same for the user's alone.
    pub user_step: usize,
    /// Where the user's code was.
    pub user: Option<Position>,
    /// The function with no body that returned it.
    pub callee: Option<FunctionId>,
    /// Where it lay, or was first stored.
    pub home: Option<Rc<Home>>,
    pub cause: Option<Cause>,
    pub role: Role,
    pub looks: Looks,
}

impl Read {
    /// One for each byte, if it is in memory.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = InputKey> + use<> {
        let (first, count) = (self.key, if let InputKey::Byte { .. } = self.key { self.width / 8 } else { 1 });
        (0..u64::from(count)).map(move |skipped| match first {
            InputKey::Byte { site, offset } => InputKey::Byte { site, offset: offset + skipped },
            _ => first,
        })
    }
}

#[derive(Debug)]
pub(super) struct Home {
    pub object: ObjectId,
    pub offset: u64,
    pub size: u64,
    pub part: Part,
}

/// What an input is to the user.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Number,
    /// Nothing: it is the compiler's or the library's own business.
    Hidden,
    /// The library gives it this name. If it is one bit, that says what happens.
    Named(Rc<str>),
    /// A character of standard input that is read on its own, or its end.
    Character,
    /// A character of a line or word from standard input. The one that ends a word is looked at, but not taken.
    InText {
        is_taken: bool,
    },
}

/// Setting a bit-field loads its neighbours too, and stores them back. That is not a look at them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Looks {
    earlier: u64,
    /// The bits that were unset at the last load, unless they have been stored back.
    latest: u64,
}

impl Looks {
    /// The bits that the program may have looked at while they were unset.
    pub fn bits(self) -> u64 {
        self.earlier | self.latest
    }
}

impl<'i> Reads<'i> {
    pub fn new(inputs: &'i mut Inputs, big_endian: bool) -> Self {
        Self { inputs, big_endian, list: vec![], seen: FxHashSet::default(), made_symbolic: vec![] }
    }

    /// For a run that goes back to an earlier state.
    pub fn forget(&mut self) {
        (self.list, self.seen, self.made_symbolic) = Default::default();
    }

    pub fn note_only_others_than(&mut self, keys: impl Iterator<Item = InputKey>) {
        self.list.clear();
        self.seen = keys.collect();
    }

    pub fn inputs(&self) -> &Inputs {
        self.inputs
    }

    pub fn inputs_mut(&mut self) -> &mut Inputs {
        self.inputs
    }

    /// A run adds the scopes that it meets, and changes nothing else of its inputs.
    pub fn scopes(&mut self) -> &mut Scopes {
        &mut self.inputs.scopes
    }

    /// In the order in which they were read.
    pub fn list(&self) -> &[Read] {
        &self.list
    }

    /// Whether later inputs go unlisted.
    pub fn is_full(&self) -> bool {
        self.list.len() >= MOST_LISTED
    }

    /// The calls that made memory symbolic, in order.
    pub fn made_symbolic(&self) -> &[Site] {
        &self.made_symbolic
    }

    /// The value of an input, which this does not list as read.
    pub fn bits(&self, key: InputKey, width: u32) -> Number {
        self.inputs.value(key).map_or(Number::ZERO, |bits| Number::from(bits).wrap(width))
    }

    pub fn bits_of(&self, read: &Read) -> Number {
        let append = |bits: Number, key| &(&bits << 8) | &self.bits(key, 8);
        match read.key {
            InputKey::Byte { .. } if self.big_endian => read.keys().fold(Number::ZERO, append),
            InputKey::Byte { .. } => read.keys().rev().fold(Number::ZERO, append),
            key => self.bits(key, read.width),
        }
    }

    pub fn result_key(&mut self, here: Here, leaf: usize) -> InputKey {
        InputKey::Result { site: here.site(&mut self.inputs.scopes), leaf: leaf as u32 }
    }

    fn note(&mut self, here: Here, key: InputKey, width: u32, notation: Notation) -> Option<u32> {
        if self.is_full() || !self.seen.insert(key) {
            return None;
        }
        let user = here.user_position(&mut self.inputs.scopes);
        self.list.push(Read {
            key,
            width,
            notation,
            step: here.stack.steps(),
            user_step: here.stack.user_steps(),
            user,
            callee: None,
            home: None,
            cause: None,
            role: Role::Number,
            looks: Looks { earlier: 0, latest: u64::MAX },
        });
        Some(self.list.len() as u32 - 1)
    }

    /// `provenance` applies if the type is a pointer.
    pub fn input(&mut self, here: Here, key: InputKey, ty: TypeId, provenance: Provenance) -> Scalar {
        let (width, notation) = (here.code.width(ty), Notation::of(here.types(), ty));
        let provenance = if notation == Notation::Pointer { provenance } else { Provenance::Plain };
        Scalar { read: self.note(here, key, width, notation), ..Scalar::with(self.bits(key, width), provenance) }
    }

    /// An arbitrary result for the current instruction.
    pub fn input_result(&mut self, here: Here, ty: TypeId, provenance: Provenance) -> Flow<Value> {
        let site = here.site(&mut self.inputs.scopes);
        let leaves = here.code.leaves(ty)?.into_iter().zip(0..);
        Ok(leaves.map(|(ty, leaf)| self.input(here, InputKey::Result { site, leaf }, ty, provenance)).collect())
    }

    /// Whether the mishap that can happen here does. It is listed as an input.
    pub fn mishap_happens(&mut self, here: Here) -> bool {
        let key = InputKey::Mishap(here.site(&mut self.inputs.scopes));
        self.note(here, key, 1, Notation::Unsigned);
        !self.bits(key, 1).is_zero()
    }

    /// The same, for one that is not listed.
    pub fn is_mishap_chosen(&mut self, here: Here) -> bool {
        let key = InputKey::Mishap(here.site(&mut self.inputs.scopes));
        !self.bits(key, 1).is_zero()
    }

    pub fn note_made_symbolic(&mut self, site: Site) {
        self.made_symbolic.push(site);
    }

    pub fn credit(&mut self, value: &[Scalar], callee: FunctionId) {
        for index in value.iter().filter_map(|leaf| leaf.read) {
            self.list[index as usize].callee = Some(callee);
        }
    }

    /// A run that is resumed has forgotten the earlier ones.
    fn of(&mut self, scalar: &Scalar) -> Option<&mut Read> {
        self.list.get_mut(scalar.read? as usize)
    }

    /// What a mask clears straight after the load is not looked at.
    pub fn note_mask(&mut self, masked: &Scalar) {
        if let Some(read) = self.of(masked) {
            read.looks.latest &= masked.unset;
        }
    }

    pub fn note_load(&mut self, scalar: &Scalar) {
        if let Some(read) = self.of(scalar) {
            read.looks = Looks { earlier: read.looks.bits(), latest: scalar.unset };
        }
    }

    /// What a model of standard input says of an input, by the letters of `Stdin::follow`. `event` is the text of an `l`.
    pub fn give_role(&mut self, letter: u8, value: &Scalar, event: Option<String>) {
        let Some(read) = self.of(value).filter(|read| matches!(read.key, InputKey::Result { .. })) else {
            return;
        };
        match (letter, &read.role) {
            (b'b', _) => (read.width, read.role) = (8, Role::InText { is_taken: false }),
            (b'c', Role::InText { .. }) => read.role = Role::InText { is_taken: true },
            (b'c', _) => read.role = Role::Character,
            (b'l', _) => read.role = event.map_or(Role::Hidden, |what| Role::Named(what.into())),
            _ => {}
        }
    }
}

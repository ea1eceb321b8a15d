//! The inputs of a run as a person would give them: characters as strings, and what goes wrong in words.

use super::code::Code;
use super::listing::{Listed, list, number_repeats};
use super::memory::Kind;
use super::reads::{Read, Reads, Role};
use super::source_types::Notation;
use super::spelling::ANY_BYTE;
use super::text::{character_literal, is_printable, string_literal};
use super::value::ObjectId;
use crate::arrange::Arrange;
use crate::inputs::{InputKey, ScopeId, ScopeStep, Site};
use crate::ir::RegisterId;
use crate::library::Builtin;
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(super) struct Described {
    /// For an event, all that there is to say.
    pub name: String,
    /// `None` for an event.
    pub value: Option<String>,
    /// The first, if there are several.
    pub read: Read,
    pub form: Form,
}

/// Where the value lies among the inputs.
pub(super) enum Form {
    Number(Field),
    /// It happens, or does not, by the lowest bit.
    Event {
        happens: bool,
    },
    Text(Vec<Field>, Medium),
}

/// Some bits of an input.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub key: InputKey,
    /// The width of all of it.
    pub whole: u32,
    pub shift: u32,
    pub width: u32,
}

/// What a text comes through, which decides how it ends.
#[derive(Clone, Copy)]
pub(super) enum Medium {
    /// With how many characters there is room for.
    Array(u64),
    /// One call of `getchar` or the like for each character.
    Characters,
    /// One call of `fgets` or `scanf`.
    Line,
    /// With the input that gives its length.
    Argument(Field),
}

impl Field {
    fn of(read: &Read) -> Self {
        Self { key: read.key, whole: read.width, shift: 0, width: read.width }
    }
}

impl Described {
    /// Whether it is the field that begins `skipped` bits into a byte of an object.
    pub fn is_bit_field_at(&self, object: ObjectId, byte: u64, skipped: u64, big_endian: bool) -> bool {
        let (Form::Number(field), Some(home)) = (&self.form, &self.read.home) else { return false };
        let before = if big_endian { field.whole - field.shift - field.width } else { field.shift };
        home.object == object && (home.offset + u64::from(before / 8), u64::from(before % 8)) == (byte, skipped)
    }
}

impl Listed {
    fn field(&self) -> Field {
        Field { shift: self.leaf.shift, width: self.leaf.width, ..Field::of(&self.read) }
    }
}

/// An input and its place in the order of the run.
type Ordered = (usize, Described);

pub(super) fn described_inputs(code: &Code, reads: &Reads) -> Vec<Described> {
    Describer { code, reads }.all()
}

struct Describer<'a> {
    code: &'a Code<'a>,
    reads: &'a Reads<'a>,
}

impl Describer<'_> {
    fn all(&self) -> Vec<Described> {
        let (mut described, mut numbers) = (Vec::<Ordered>::new(), Vec::<(usize, Listed)>::new());
        // Strings of `argv` that the run never looks at matter least.
        let mut unread = Vec::new();
        let mut calls = vec![0; self.code.module.instructions.len()];
        let (reads, mut position) = (self.reads.list(), 0);
        while let Some(read) = reads.get(position) {
            let continues = |pair: &[Read]| self.continues_text(&pair[0], &pair[1]);
            let run = &reads[position..][..1 + reads[position..].windows(2).take_while(|pair| continues(pair)).count()];
            match (&read.role, read.key, read.user) {
                (Role::InText { .. }, ..) => described.push((position, self.typed_text(run, Medium::Line))),
                (Role::Character, ..) if run.len() > 1 => {
                    described.push((position, self.typed_text(run, Medium::Characters)));
                }
                (Role::Named(what), ..) if read.width == 1 => {
                    described.push((position, event(what.to_string(), read, true)))
                }
                (_, InputKey::Mishap(_), Some(user)) => {
                    calls[user.instruction.index()] += 1;
                    described.extend(self.mishap(read, calls[user.instruction.index()]).map(|it| (position, it)));
                }
                _ if self.is_in_argument(read) => {}
                _ => match self.argument(read).or_else(|| self.choice_of_library(read)) {
                    Some(found) if found.read.user.is_none() => unread.push(found),
                    Some(found) => described.push((position, found)),
                    None => {
                        numbers.extend(list(self.code, self.reads, read).into_iter().map(|listed| (position, listed)))
                    }
                },
            }
            position += run.len();
        }
        let in_order = described.into_iter().merge_by(self.with_strings(numbers), |a, b| a.0 <= b.0);
        let mut described: Vec<Described> = in_order.map(|(_, it)| it).chain(unread).collect();
        number_repeats(described.iter_mut().map(|it| &mut it.name).collect());
        described
    }

    fn continues_text(&self, last: &Read, next: &Read) -> bool {
        match (&last.role, &next.role, next.key) {
            (Role::Character, Role::Character, _) => u8::try_from(self.reads.bits_of(last).low()).is_ok(),
            (Role::InText { .. }, Role::InText { .. }, InputKey::Result { site: Site::At(scope, _), .. }) => {
                matches!(self.reads.inputs().scopes.last_step(scope), Some((_, ScopeStep::Iteration(_, 1..))))
            }
            _ => false,
        }
    }

    fn typed_text(&self, run: &[Read], medium: Medium) -> Described {
        let taken = run.iter().filter(|read| read.role != Role::InText { is_taken: false });
        let bytes: Vec<u8> = taken.filter_map(|read| u8::try_from(self.reads.bits_of(read).low()).ok()).collect();
        let element = run[0].home.as_ref().and_then(|home| home.part.element.as_ref());
        let name = match element.filter(|_| matches!(medium, Medium::Line)) {
            Some(element) if element.index == 0 => element.array.clone(),
            Some(element) => format!("{} + {}", element.array, element.index),
            None => "stdin".into(),
        };
        let form = Form::Text(run.iter().map(Field::of).collect(), medium);
        Described { name, value: Some(string_literal(&bytes)), read: run[0].clone(), form }
    }

    /// `count` says how often the same call has had the chance.
    fn mishap(&self, read: &Read, count: u32) -> Option<Described> {
        let call = read.user.filter(|_| !self.reads.bits_of(read).is_zero())?.instruction;
        let name = self
            .code
            .names
            .callee(call)
            .map_or("the operation".into(), |it| format!("{}()", self.code.names.function(it)));
        let ending = match (count / 10 % 10, count % 10) {
            (1, _) | (_, 0 | 4..) => "th",
            (_, 1) => "st",
            (_, 2) => "nd",
            (_, 3) => "rd",
        };
        let when = if count == 1 { String::new() } else { format!(" the {count}{ending} time") };
        Some(event(format!("{name} at {} fails{when}", self.code.names.line(call)), read, true))
    }

    fn choice_of_library(&self, read: &Read) -> Option<Described> {
        let InputKey::Byte { site: Site::Global(id), .. } = read.key else { return None };
        let global = &self.code.module.globals[id];
        let is_glibc = (global.library && global.name == "libc.is_glibc").then(|| self.reads.bits_of(read).bit(0))?;
        Some(event(format!("the C library is {}", if is_glibc { "glibc" } else { "musl" }), read, is_glibc))
    }

    fn is_in_argument(&self, read: &Read) -> bool {
        let InputKey::Byte { site: Site::At(ScopeId::ROOT, made), .. } = read.key else { return false };
        let made = &self.code.module.instructions[made];
        made.result.is_some_and(|it| self.code.names.argument_number(&Kind::Local(made.function, it)).is_some())
    }

    /// The string of `argv` whose length is this input, if there is one. The program's own name counts only if it is read.
    fn argument(&self, length: &Read) -> Option<Described> {
        let name = self.code.module.functions[length.callee?].name.strip_suffix(".length")?;
        let start = &self.code.module.functions[self.code.program.start];
        let register = start.registers.iter().position(|register| register.name == name)?;
        let number =
            self.code.names.argument_number(&Kind::Local(self.code.program.start, RegisterId::new(register)))?;
        let is_count =
            |it: &&Read| it.callee.and_then(|it| self.code.program.builtin(it)) == Some(&Builtin::Argument(0));
        let count = self.reads.bits_of(self.reads.list().iter().find(is_count)?).low();

        let site = Site::At(ScopeId::ROOT, start.registers[register].definition?);
        let (mut bytes, mut first) = (Vec::new(), None);
        for read in self.reads.list() {
            let InputKey::Byte { site: from, offset } = read.key else { continue };
            for offset in (offset..offset + u64::from(read.width / 8)).filter(|_| from == site) {
                bytes.resize(bytes.len().max(offset as usize + 1), ANY_BYTE);
                bytes[offset as usize] = self.reads.bits(InputKey::Byte { site, offset }, 8).low() as u8;
                first.get_or_insert(read);
            }
        }
        bytes.pop_if(|last| *last == 0);
        let start = Field { key: InputKey::Byte { site, offset: 0 }, whole: 8, shift: 0, width: 8 };
        (number < count && (number > 0 || first.is_some())).then(|| Described {
            name: self.code.names.argument_name(number),
            value: Some(string_literal(&bytes)),
            read: first.unwrap_or(length).clone(),
            form: Form::Text(vec![start], Medium::Argument(Field::of(length))),
        })
    }

    /// Neighbouring characters of an array become one string, which stands where the first of them was read.
    fn with_strings(&self, numbers: Vec<(usize, Listed)>) -> Vec<Ordered> {
        let is_character = |listed: &Listed| matches!(listed.read.notation, Notation::Character { .. });
        // An array is filled anew when one of its elements comes again. For an array, this holds its filling and its
        // object; for an element, the last filling that it was in.
        let mut fillings = FxHashMap::<String, (usize, usize)>::default();
        let mut characters: Vec<(usize, u64, usize)> = Vec::new();
        for (place, (_, listed)) in numbers.iter().enumerate().filter(|(_, it)| is_character(&it.1)) {
            let Some(element) = &listed.leaf.part.element else { continue };
            let object = listed.read.home.as_ref().map_or(0, |home| home.object.index());
            let last = fillings.get(&listed.input.name).map(|last| last.0);
            let filling = fillings.entry(element.array.clone()).or_insert((place, object));
            if last == Some(filling.0) || filling.1 != object {
                *filling = (place, object);
            }
            let filling = *filling;
            fillings.insert(listed.input.name.clone(), filling);
            characters.push((filling.0, element.index, place));
        }
        characters.arrange();

        let mut described: Vec<Option<Described>> = numbers.iter().map(|(_, it)| Some(self.number(it))).collect();
        for run in characters.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1).filter(|run| run.len() > 1) {
            let places = || run.iter().map(|character| character.2);
            let first = places().min().unwrap_or_default();
            let run: Vec<&Listed> = places().map(|place| &numbers[place].1).collect();
            if let Some(string) = self.string(&run, &numbers[first].1.read) {
                places().for_each(|place| described[place] = None);
                described[first] = Some(string);
            }
        }
        numbers.iter().zip(described).filter_map(|((position, _), it)| Some((*position, it?))).collect()
    }

    /// Only `char` is sure to be text: `uint8_t` and the like are as often small numbers.
    fn is_text(&self, listed: &Listed) -> bool {
        listed.leaf.part.ty.is_some_and(|ty| ty.is_plain_char(&self.code.module.debug))
    }

    fn string(&self, run: &[&Listed], read: &Read) -> Option<Described> {
        let mut bytes: Vec<u8> = run.iter().map(|listed| listed.bits.low() as u8).collect();
        let (start, count) = (run[0].leaf.part.element.as_ref()?, bytes.len() as u64);
        let name = if start.index == 0 && (bytes.last() == Some(&0) || start.length == Some(count)) {
            // As in an initialiser, zeros fill the rest.
            while bytes.pop_if(|last| *last == 0).is_some() {}
            start.array.clone()
        } else {
            format!("{}[{}..{}]", start.array, start.index, start.index + count - 1)
        };
        let reads_as_text = bytes.len() > 1 && bytes.iter().all(|&byte| is_printable(byte));
        let room = start.length.map_or(count, |length| length.saturating_sub(start.index).max(count));
        let form = Form::Text(run.iter().map(|listed| listed.field()).collect(), Medium::Array(room));
        (self.is_text(run[0]) || reads_as_text).then(|| Described {
            name,
            value: Some(string_literal(&bytes)),
            read: read.clone(),
            form,
        })
    }

    fn number(&self, listed: &Listed) -> Described {
        let is_typed = listed.read.role == Role::Character;
        let value =
            match u8::try_from(if is_typed { self.reads.bits_of(&listed.read) } else { listed.bits.clone() }.low()) {
                Ok(byte) if is_printable(byte) && (is_typed || self.is_text(listed)) => character_literal(byte),
                Err(_) if is_typed => "EOF".into(),
                _ => listed.input.value.clone(),
            };
        let (name, read) = (listed.input.name.clone(), listed.read.clone());
        Described { name, value: Some(value), read, form: Form::Number(listed.field()) }
    }
}

fn event(name: String, read: &Read, happens: bool) -> Described {
    Described { name, value: None, read: read.clone(), form: Form::Event { happens } }
}

//! The bytes of one object, as runs that each come from one source, so that cost does not depend on size.

use super::number::Number;
use super::value::{ObjectId, Provenance, Scalar, fields, repack};
use crate::inputs::{InputKey, Inputs, Site};
use crate::ir::{Type, TypeId, Types};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The runs by their offsets. They cover the object without gaps, and callers stay inside it.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    runs: BTreeMap<u64, Run>,
    last_written: Option<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct Run {
    length: u64,
    source: Source,
    /// How many bytes of the source come before the run.
    skipped: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// With its size in bytes.
    Scalar(Scalar, u64),
    Repeated(Scalar),
    Text(Rc<[u8]>),
    Arbitrary(Rc<Arbitrary>),
    /// A part of an initialiser that is not modelled; names the construct.
    Unsupported(Rc<str>),
}

/// Bytes that are inputs, and where they were first put.
#[derive(Debug)]
pub(super) struct Arbitrary {
    pub site: Site,
    pub object: ObjectId,
    pub offset: u64,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cause {
    Uninitialised,
    External,
    /// With the name that the program gave them.
    MadeSymbolic(Option<String>),
    BadCopy,
}

/// What a read found.
pub(super) struct Found {
    pub scalar: Scalar,
    /// The inputs among the bytes, each with the offset in its source and the length.
    pub arbitrary: SmallVec<[(Rc<Arbitrary>, u64, u64); 1]>,
}

impl Contents {
    pub fn filled(size: u64, source: Source) -> Self {
        let whole = (size > 0).then_some((0, Run { length: size, source, skipped: 0 }));
        Self { runs: whole.into_iter().collect(), last_written: None }
    }

    /// Padding is left as it is. The error names what is not supported.
    pub fn write_value(&mut self, types: &Types, start: u64, ty: TypeId, value: &[Scalar]) -> Result<(), String> {
        let mut rest = value;
        for (ty, offset) in fields(types, ty)? {
            let size = types.store_size(ty);
            let leaves;
            (leaves, rest) = rest.split_at(types.member_count(ty).unwrap_or(1) as usize);
            match types[types.lane(ty)] {
                Type::Int(width) if types.lane(ty) != ty => {
                    for (byte, index) in
                        repack(leaves, width, size as usize, 8, types.big_endian()).into_iter().zip(0..)
                    {
                        self.write(start + offset + index, 1, Source::Scalar(byte, 1));
                    }
                }
                _ => self.write(start + offset, size, Source::Scalar(leaves[0].clone(), size)),
            }
        }
        Ok(())
    }

    pub fn last_written(&self) -> Option<u64> {
        self.last_written
    }

    pub fn run_count(&self) -> usize {
        self.runs.len()
    }

    /// Where each run begins.
    pub fn starts(&self) -> impl Iterator<Item = u64> {
        self.runs.keys().copied()
    }

    /// The offset and size of the scalar that a byte is part of, if all of it is still there.
    pub fn scalar_around(&self, offset: u64) -> Option<(u64, u64)> {
        let (&start, run) = self.runs.range(..=offset).next_back()?;
        self.whole(start, run.length).map(|_| (start, run.length))
    }

    /// The scalars that begin in a range, each with its offset and how many of its bytes are left.
    pub fn scalars(&self, offset: u64, length: u64) -> impl Iterator<Item = (u64, u64, &Scalar)> {
        self.runs.range(offset..offset + length).filter_map(move |(&start, run)| match &run.source {
            Source::Scalar(scalar, _) if run.skipped == 0 => {
                Some((start, run.length.min(offset + length - start), scalar))
            }
            _ => None,
        })
    }

    pub fn write(&mut self, offset: u64, length: u64, source: Source) {
        self.put(offset, Run { length, source, skipped: 0 });
    }

    /// The runs of a range, cut to fit it.
    pub fn slice(&self, offset: u64, length: u64) -> impl Iterator<Item = Run> {
        let first = self.runs.range(..=offset).next_back().map_or(offset, |(&start, _)| start);
        self.runs.range(first..offset + length).map(move |(&start, run)| {
            let (from, to) = (start.max(offset), (start + run.length).min(offset + length));
            Run { length: to - from, source: run.source.clone(), skipped: run.skipped + (from - start) }
        })
    }

    pub fn paste(&mut self, mut offset: u64, runs: Vec<Run>) {
        for run in runs {
            let length = run.length;
            self.put(offset, run);
            offset += length;
        }
    }

    fn put(&mut self, offset: u64, run: Run) {
        self.last_written = Some(offset);
        match self.runs.get_mut(&offset) {
            _ if run.length == 0 => {}
            Some(old) if old.length == run.length => *old = run,
            _ => {
                let end = offset + run.length;
                self.split_at(offset);
                self.split_at(end);
                self.runs.extract_if(offset..end, |_, _| true).for_each(drop);
                self.runs.insert(offset, run);
            }
        }
    }

    fn split_at(&mut self, offset: u64) {
        if let Some((&start, run)) = self.runs.range_mut(..offset).next_back()
            && let kept = offset - start
            && kept < run.length
        {
            let rest = Run { length: run.length - kept, source: run.source.clone(), skipped: run.skipped + kept };
            run.length = kept;
            self.runs.insert(offset, rest);
        }
    }

    /// The scalar that was stored at just this place, if nothing has touched it since.
    pub fn whole(&self, offset: u64, size: u64) -> Option<&Scalar> {
        match self.runs.get(&offset)? {
            Run { length, source: Source::Scalar(scalar, stored), .. } if *length == size && *stored == size => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// Reads `size` bytes as one number. If it is to be a `pointer`, arbitrary bytes say where it points.
    pub fn read(
        &self,
        offset: u64,
        size: u64,
        pointer: bool,
        big_endian: bool,
        inputs: &Inputs,
    ) -> Result<Found, Rc<str>> {
        let mut found = Found { scalar: Scalar::plain(0), arbitrary: SmallVec::new() };
        let weight = |position: u64, size: u64| 8 * (if big_endian { size - 1 - position } else { position }) as u32;
        let mut position = 0;
        for run in self.slice(offset, size) {
            let mut provenance = Provenance::Plain;
            match &run.source {
                Source::Scalar(scalar, _) | Source::Repeated(scalar) => {
                    provenance = scalar.provenance;
                    found.scalar.poison = found.scalar.poison.or_else(|| scalar.poison.clone());
                }
                Source::Arbitrary(arbitrary) => {
                    if pointer {
                        let external = arbitrary.cause == Cause::External;
                        provenance = if external { Provenance::Outside } else { Provenance::Nowhere };
                    }
                    found.arbitrary.push((arbitrary.clone(), run.skipped, run.length));
                }
                Source::Text(_) | Source::Unsupported(_) => {}
            }
            let agrees = position == 0 || found.scalar.provenance == provenance;
            found.scalar.provenance = if agrees { provenance } else { Provenance::Plain };
            for index in run.skipped..run.skipped + run.length {
                let byte = match &run.source {
                    Source::Scalar(scalar, size) => &scalar.bits >> weight(index, *size),
                    Source::Repeated(byte) => byte.bits.clone(),
                    Source::Text(text) => u64::from(text[index as usize]).into(),
                    Source::Arbitrary(arbitrary) => {
                        let key = InputKey::Byte { site: arbitrary.site, offset: index };
                        inputs.value(key).map_or(Number::ZERO, Number::from)
                    }
                    Source::Unsupported(construct) => return Err(construct.clone()),
                };
                let unset = match &run.source {
                    Source::Scalar(scalar, size) => scalar.unset.unbounded_shr(weight(index, *size)) & 0xff,
                    Source::Arbitrary(arbitrary) if arbitrary.cause == Cause::Uninitialised => 0xff,
                    _ => 0,
                };
                found.scalar.unset |= unset.unbounded_shl(weight(position, size));
                found.scalar.bits = &found.scalar.bits | &(&byte.wrap(8) << weight(position, size));
                position += 1;
            }
        }
        Ok(found)
    }
}

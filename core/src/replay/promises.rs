//! What attributes and metadata promise. Inputs keep their promises; any other value that breaks one is poison.

use super::code::Code;
use super::float::Format;
use super::integer::wrap_checks;
use super::memory::Memory;
use super::number::Number;
use super::outcome::{Flow, end};
use super::validity::{Validity, has_known_size};
use super::value::{Provenance, Scalar};
use crate::ir::{Attributes, Flags};
use crate::options::{CheckKind, PoisonMode};

/// `None` if the value keeps them.
fn breach(leaf: &Scalar, promises: &Attributes, alignment: u64) -> Option<String> {
    let is_pointer = leaf.provenance != Provenance::Plain;
    let within = |(start, end): &(_, _)| {
        let (start, end) = (Number::from(start), Number::from(end));
        if start <= end { (start..end).contains(&leaf.bits) } else { !(end..start).contains(&leaf.bits) }
    };
    match () {
        () if !promises.ranges.is_empty() && !promises.ranges.iter().any(within) => {
            Some(format!("{} is outside the promised `range`", leaf.bits))
        }
        () if let Some((mask, kind)) = promises.excluded_floats
            && mask >> Format::new(kind).class(&leaf.bits) & 1 == 1 =>
        {
            Some(format!("{} is in a class that `nofpclass` rules out", Format::new(kind).spell(&leaf.bits)))
        }
        () if is_pointer && promises.nonnull && leaf.is_null() => Some("a pointer marked `nonnull` is null".into()),
        () if is_pointer && !leaf.bits.low().is_multiple_of(alignment) => {
            Some(format!("a pointer marked `align {alignment}` has the address {:#x}", leaf.bits.low()))
        }
        () => None,
    }
}

/// Ends the run if an input is not as promised.
pub(super) fn keep_promises(value: &[Scalar], promises: Option<&Attributes>) -> Flow {
    let is_broken = |promises: &Attributes| {
        let alignment = promises.alignment.unwrap_or(1);
        value.iter().any(|leaf| breach(leaf, promises, alignment).is_some())
    };
    match promises.is_some_and(is_broken) {
        true => end("an input is outside the range that its declaration promises"),
        false => Ok(()),
    }
}

/// Poisons what breaks a promise, and fails if one of them forbids poison. `role` is as for `require_defined`.
pub(super) fn hold_to(
    validity: Validity,
    value: &mut [Scalar],
    promises: [Option<&Attributes>; 2],
    role: &str,
) -> Flow {
    let judge = validity.judge();
    let is_deferred = judge.here.code.program.poison == PoisonMode::Deferred;
    for promises in promises.into_iter().flatten() {
        let aligns = is_deferred && promises.byval.is_none();
        for leaf in value.iter_mut() {
            let alignment = promises.alignment.filter(|_| aligns && leaf.provenance != Provenance::Outside);
            if let Some(detail) = breach(leaf, promises, alignment.unwrap_or(1)) {
                judge.spoil(leaf, CheckKind::Poison, || detail)?;
            }
        }
    }
    for promises in promises.into_iter().flatten() {
        if promises.noundef {
            judge.require_defined(value, role)?;
        }
        if let ([pointer], true) = (&*value, is_deferred)
            && pointer.provenance != Provenance::Plain
            && let Some(size @ 1..) =
                promises.dereferenceable.or(promises.dereferenceable_or_null.filter(|_| !pointer.is_null()))
        {
            validity.require_readable(pointer, size)?;
        }
    }
    Ok(())
}

/// One index of a `getelementptr`, read as signed, with its width and the size of what it counts.
pub(super) struct Stride {
    pub index: Number,
    pub width: u32,
    pub size: u64,
}

/// Whether the offsets or the address wrap, with the indices read as signed or as unsigned.
fn wraps(base: &Scalar, strides: &[Stride], word: u32, signed: bool, inbounds: bool) -> bool {
    let mut total = Number::ZERO;
    strides.iter().any(|Stride { index, width, size }| {
        let index = index.read(word.max(*width), signed);
        let distance = &index * &Number::from(*size);
        total = &total + &distance;
        let stays = match inbounds {
            true => signed || distance.fits(word, true),
            false => {
                total.fits(word, signed)
                    && (base.provenance == Provenance::Outside || (&base.bits + &total).fits(word, false))
            }
        };
        !(index.fits(word, signed) && distance.fits(word, signed) && stays)
    })
}

/// How a `getelementptr` breaks its flags, if it does.
pub(super) fn stray_step(
    code: &Code,
    memory: &Memory,
    base: &Scalar,
    strides: &[Stride],
    flags: Flags,
) -> Option<String> {
    let word = code.module.types.pointer_width();
    if wrap_checks(flags).any(|signed| wraps(base, strides, word, signed, flags.inbounds)) {
        return Some("the offset of a `getelementptr` wraps around, which its flags rule out".into());
    }
    if !flags.inbounds {
        return None;
    }
    let distances = strides.iter().map(|it| i128::from(it.index.low() as i64) * i128::from(it.size));
    let (start, size) = match base.object() {
        Some(id) => (memory.signed_offset(id, base), memory[id].size),
        None => base.is_null().then_some((0, 0))?,
    };
    let mut offsets = std::iter::once(0).chain(distances).scan(start, |offset, distance| {
        *offset += distance;
        Some(*offset)
    });
    let is_held = strides.iter().any(|it| !it.index.is_zero()) && has_known_size(code, memory, base);
    let outside = offsets.find(|offset| is_held && !(0..=size.into()).contains(offset))?;
    let object = base.object().map_or("null".into(), |id| code.names.object(&memory[id]));
    Some(format!("an `inbounds` pointer is moved outside its object, to offset {outside} of {object}"))
}

//! The sorts of a script. ILR does not tell a truth value from a bit, nor one array from another, so they are kept here.

use crate::ilr::{self, TermId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Bool,
    Bits(u32),
    /// By its place in `Sorts`, like the next.
    Declared(u16),
    Array(u16),
}

/// The elements of a declared sort are numbers, of which there are more than a formula has terms.
pub(super) const ELEMENT_WIDTH: u32 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub term: TermId,
    pub sort: Sort,
}

impl Sort {
    /// 0 for an array.
    pub fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Bits(width) => width,
            Self::Declared(_) => ELEMENT_WIDTH,
            Self::Array(_) => 0,
        }
    }

    pub fn in_ilr(self) -> ilr::Sort {
        if let Self::Array(_) = self { ilr::Sort::Contents } else { ilr::Sort::bits(self.width()) }
    }

    /// The parameter of a term that compares values of this sort.
    pub fn parameter(self) -> u16 {
        if let Self::Array(number) = self { number } else { 0 }
    }

    pub fn of(self, term: TermId) -> Value {
        Value { term, sort: self }
    }
}

#[derive(Default)]
pub(super) struct Sorts {
    /// Each index and element.
    arrays: Vec<[Sort; 2]>,
    declared: Vec<String>,
}

impl Sorts {
    /// `None` if there are too many, like the next.
    pub fn array(&mut self, index: Sort, element: Sort) -> Option<Sort> {
        let known = self.arrays.iter().position(|&parts| parts == [index, element]);
        let number = known.unwrap_or(self.arrays.len()).try_into().ok()?;
        self.arrays.extend(known.is_none().then_some([index, element]));
        Some(Sort::Array(number))
    }

    pub fn declare(&mut self, spelling: &str) -> Option<Sort> {
        self.declared.push(spelling.into());
        Some(Sort::Declared((self.declared.len() - 1).try_into().ok()?))
    }

    /// The index and the element of an array.
    pub fn parts(&self, sort: Sort) -> Option<[Sort; 2]> {
        if let Sort::Array(number) = sort { Some(self.arrays[usize::from(number)]) } else { None }
    }

    /// The indices that lead to what is no array, and the sort of that.
    pub fn levels(&self, mut sort: Sort) -> (Vec<Sort>, Sort) {
        let mut indices = Vec::new();
        while let Some([index, element]) = self.parts(sort) {
            indices.push(index);
            sort = element;
        }
        (indices, sort)
    }

    pub fn show(&self, sort: Sort) -> String {
        match sort {
            Sort::Bool => "Bool".into(),
            Sort::Bits(width) => format!("(_ BitVec {width})"),
            Sort::Declared(number) => self.declared[usize::from(number)].clone(),
            Sort::Array(number) => {
                let [index, element] = self.arrays[usize::from(number)];
                format!("(Array {} {})", self.show(index), self.show(element))
            }
        }
    }
}

//! What there is to say of a rule, however it is applied.

use super::coded::Coded;
use super::language::Declaration;
use serde::{Deserialize, Serialize};

/// The thesis's three kinds of rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Simplify,
    Heap,
    Reduce,
}

/// How a rule that needs code is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CodedRule {
    pub name: &'static str,
    pub group: &'static str,
    pub kind: Kind,
    /// As in "read(write(c, p, v), p) => v".
    pub shape: &'static str,
    pub why: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Definition<'r> {
    Lowering(&'r CodedRule),
    /// Works on a whole question, not on one term.
    Pass(&'r CodedRule),
    Coded(&'r Coded),
    Declared(&'r Declaration),
}

impl<'r> Definition<'r> {
    pub fn name(self) -> &'r str {
        match self {
            Self::Lowering(rule) | Self::Pass(rule) => rule.name,
            Self::Coded(rule) => rule.name,
            Self::Declared(declaration) => &declaration.name,
        }
    }

    pub fn group(self) -> &'r str {
        match self {
            Self::Lowering(rule) | Self::Pass(rule) => rule.group,
            Self::Coded(rule) => rule.group,
            Self::Declared(declaration) => &declaration.group,
        }
    }

    pub fn text(self) -> &'r str {
        match self {
            Self::Lowering(rule) | Self::Pass(rule) => rule.shape,
            Self::Coded(rule) => rule.shape,
            Self::Declared(declaration) => &declaration.text,
        }
    }

    pub fn why(self) -> &'r str {
        match self {
            Self::Lowering(rule) | Self::Pass(rule) => rule.why,
            Self::Coded(rule) => rule.why,
            Self::Declared(declaration) => &declaration.why,
        }
    }

    pub fn kind(self) -> Kind {
        if let Self::Lowering(lowering) = self { lowering.kind } else { Kind::Simplify }
    }
}

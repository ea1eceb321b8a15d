//! What can be named in the options, with no check.

use super::properties::{Properties, Property, selection};
use super::subject::Subject;
use super::{Error, Location, locate};
use crate::arrange::Arrange;
use crate::host::Host;
use crate::ir::FunctionId;
use crate::options::Options;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    pub properties: Vec<Property>,
    pub loops: Vec<NamedLoop>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NamedLoop {
    /// As in `main.0`.
    pub id: String,
    pub location: Location,
}

/// Lists the properties and the loops of a module.
pub fn outline(ir: &str, options: &Options, host: &dyn Host) -> Result<Outline, Error> {
    let (subject, _) = Subject::new(ir, options, host)?;
    let (program, mut loops) = (subject.given(), Vec::new());
    let (module, is_wanted) = (&program.module, selection(program, options));
    for (id, function) in (0..).map(FunctionId).zip(&module.functions).filter(|(_, it)| it.has_body() && !it.library) {
        let analysis = program.analysis(id);
        let numbered = (0..).map(crate::analysis::LoopId).zip(&analysis.loop_numbers);
        let mut own = Vec::from_iter(numbered.filter_map(|(id, number)| Some(((*number)?, id))));
        own.arrange_by_key(|it| it.0);
        loops.extend(own.into_iter().map(|(number, id)| NamedLoop {
            id: format!("{}.{number}", function.name),
            location: locate(module, analysis.loops.statement(module, function, id)),
        }));
    }
    let properties = Properties::of(program, options).all.into_iter().filter(|it| is_wanted(it.instruction, it.kind));
    Ok(Outline { properties: properties.collect(), loops })
}

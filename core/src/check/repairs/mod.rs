//! Repairs of a wrong pair in IR: the small changes that people make, of which those are offered that prove.

mod changes;

use super::attempt::Extent;
use super::limits::Deadline;
use super::run::Run;
use super::subject::Subject;
use super::{Error, Verdict, WarningKind};
use crate::arrange::Arranged;
use crate::host::Host;
use crate::options::Options;
use changes::{Change, Kind};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const WORK_FOR_ONE: u64 = 400;
const WORK_FOR_ALL: u64 = 8_000;
const MOST_OFFERED: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Repair {
    /// As in "Drop `nsw` from `%r` in `tgt`".
    pub description: String,
    /// The whole module. All but the changed words is as the user wrote it.
    pub text: String,
}

/// Single changes if any proves, and else sets from which none can be left out. There are none for C.
pub fn repairs(ir: &str, options: &Options, host: &dyn Host) -> Result<Vec<Repair>, Error> {
    let program = Subject::new(ir, options, host)?.0.program;
    let Some(pair) = program.pair.as_ref().filter(|pair| !pair.is_from_c) else { return Ok(Vec::new()) };
    let (changes, host) = (changes::usual(ir, &program.module, pair), &Deadline::new(host, options.timeout));
    let options = &Options { timeout: None, all: false, keep_going: false, certify: false, ..options.clone() };
    let proves = |changes: &[&Change]| {
        let check = || Run::new(&apply(ir, changes), options, Extent { record: false, solve: true }, host);
        let report = host.within(WORK_FOR_ONE, check).map(|run| run.report);
        report.is_ok_and(|it| it.verdict == Verdict::Safe && it.warning(WarningKind::Vacuous).is_none())
    };
    let sets: Vec<Vec<&Change>> = host.within(WORK_FOR_ALL, || {
        let singles = changes.iter().map(|it| vec![it]).filter(|it| !host.should_stop() && proves(it));
        let singles: Vec<_> = singles.take(MOST_OFFERED).collect();
        let kinds = [&[Kind::Drop, Kind::Freeze][..], &[Kind::Drop, Kind::Define], &[Kind::Add, Kind::Define]];
        let sets = kinds.into_iter().filter(|_| singles.is_empty()).filter_map(|kinds| {
            let mut set: Vec<&Change> = changes.iter().filter(|it| kinds.contains(&it.kind)).collect();
            proves(&set).then_some(())?;
            for index in (0..set.len()).rev() {
                let fewer = [&set[..index], &set[index + 1..]].concat();
                set = if proves(&fewer) { fewer } else { set };
            }
            Some(set).filter(|_| !host.should_stop())
        });
        sets.collect::<Vec<_>>().into_iter().chain(singles).collect()
    });
    let repair = |set: &Vec<&Change>| {
        let description = set.iter().map(|it| &it.description).join(", and ");
        Repair { description: description[..1].to_uppercase() + &description[1..], text: apply(ir, set) }
    };
    Ok(sets.iter().filter(|set| !set.is_empty()).map(repair).unique_by(|it| it.text.clone()).collect())
}

/// No two changes touch one word.
fn apply(text: &str, changes: &[&Change]) -> String {
    let edits = changes.iter().flat_map(|it| &it.edits).map(|(range, new)| (range.start, range.end, new)).arranged();
    let (mut changed, mut copied) = (String::new(), 0);
    for (start, end, new) in edits {
        changed.extend([&text[copied.min(start)..start], new]);
        copied = copied.max(end);
    }
    changed + &text[copied..]
}

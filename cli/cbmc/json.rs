//! Results in the list of objects that CBMC's `--json-ui` prints.

use super::{goal_ids, text};
use serde_json::{Value, json};
use unspool_core::cbmc::{Conclusion, PropertyResult, Results};
use unspool_core::{Location, Outline};

fn place(location: &Location) -> Value {
    json!({ "file": location.file, "function": location.function, "line": location.line.to_string() })
}

fn document(parts: impl IntoIterator<Item = Value>) -> String {
    let program = json!({ "program": concat!("Unspool ", env!("CARGO_PKG_VERSION")) });
    format!("{:#}\n", Value::from_iter([program].into_iter().chain(parts)))
}

pub fn outline(outline: &Outline, of_loops: bool) -> String {
    let loops = outline.loops.iter().map(|it| json!({ "name": it.id, "sourceLocation": place(&it.location) }));
    let properties = outline.properties.iter();
    let properties = properties
        .map(|it| json!({ "name": it.id, "description": it.description, "sourceLocation": place(&it.location) }));
    document([if of_loops {
        json!({ "loops": Value::from_iter(loops) })
    } else {
        json!({ "properties": Value::from_iter(properties) })
    }])
}

fn property(it: &PropertyResult) -> Value {
    let mut result = json!({
        "property": it.id, "description": it.description, "sourceLocation": place(&it.location), "status": it.status.to_string(),
    });
    if let Some(violation) = it.violation.as_ref().filter(|it| !it.trace.is_empty()) {
        let changes = violation.trace.iter().flat_map(|step| step.changes.iter().map(move |change| (step, change)));
        let steps = changes.map(|(step, (name, value))| {
            json!({ "stepType": "assignment", "lhs": name, "value": { "data": value }, "sourceLocation": place(&step.location) })
        });
        let failure = json!({ "stepType": "failure", "property": it.id, "reason": it.description, "sourceLocation": place(&it.location) });
        result["trace"] = steps.chain([failure]).collect();
    }
    result
}

pub fn results(results: &Results) -> String {
    if let Some(coverage) = &results.report.coverage {
        let goals = coverage.goals.iter().zip(goal_ids(coverage)).map(|(it, id)| {
            let status = text::status(it.status).to_lowercase();
            json!({ "goal": id, "description": it.description, "sourceLocation": place(&it.location), "status": status })
        });
        let (covered, all) = (coverage.covered(), coverage.goals.len());
        return document([json!({ "goals": Value::from_iter(goals), "goalsCovered": covered, "totalGoals": all })]);
    }
    let (status, reason) = match &results.conclusion {
        Conclusion::Successful => ("success", None),
        Conclusion::Failed => ("failure", None),
        Conclusion::Inconclusive(reason) => ("inconclusive", Some(reason)),
    };
    let notes = results.notes.iter().chain(reason).map(|it| json!({ "messageText": it, "messageType": "WARNING" }));
    let list = json!({ "result": Value::from_iter(results.properties.iter().map(property)) });
    document(notes.chain([list, json!({ "cProverStatus": status })]))
}

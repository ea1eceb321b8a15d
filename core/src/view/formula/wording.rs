//! The source's words for the terms of a formula: the names of its objects, and the types of its values.

use super::Form;
use crate::encode::SourceTypes;
use crate::ilr::{Op, Reading, TermId, Vocabulary};
use crate::inputs::Site;
use crate::ir::{ConstantKind, GlobalId, InstructionId, Operation};
use crate::memory::{ObjectId, ObjectKind};
use crate::view::Checked;
use crate::view::listing::shortened;
use rustc_hash::{FxHashMap, FxHashSet};

const LONGEST_QUOTE: usize = 16;

pub(super) fn vocabulary(checked: &Checked, source: &SourceTypes, form: Form, cone: &[TermId]) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    name_objects(checked, source, cone, &mut vocabulary);
    read_values(checked, source, form, &mut vocabulary);
    vocabulary
}

/// Of the inputs that are numbers, as the source declares them.
pub(super) fn input_types(checked: &Checked, source: &SourceTypes, cone: &[TermId]) -> FxHashMap<TermId, String> {
    let (terms, mut types) = (checked.terms(), FxHashMap::default());
    let made = cone.iter().filter_map(|&term| Some((term, checked.encoding().inputs.instruction_of(term)?)));
    // An input that is passed on at once is first stored by the callee.
    for (term, id) in made.chain(checked.record().values.iter().copied()) {
        if terms[term].op == Op::Variable
            && terms.width(term) > 0
            && !types.contains_key(&term)
            && let Some(ty) = source.type_of_input(id).filter(|ty| !ty.name.is_empty())
        {
            types.insert(term, ty.name.clone());
        }
    }
    types
}

/// Objects of one name, such as a local in two calls, are told apart as terms are.
fn name_objects(checked: &Checked, source: &SourceTypes, cone: &[TermId], vocabulary: &mut Vocabulary) {
    let (terms, objects) = (checked.terms(), &checked.encoding().rewriter.theory.objects);
    let (mut seen, mut taken) = (FxHashSet::default(), FxHashMap::<String, u32>::default());
    let numbers = cone.iter().filter_map(|&term| Some(terms[term][terms[term].op.object_position()?]));
    for number in numbers.filter(|&number| seen.insert(number)) {
        let id = ObjectId::of(terms, number);
        let name = match (objects.get(id), id) {
            (Some(object), _) => match object.site {
                Site::Global(global) => global_name(checked, source, global),
                _ => object.name.clone(),
            },
            (None, ObjectId::NOWHERE) => "nowhere".into(),
            (None, ObjectId::INTEGER) => "integer".into(),
            (None, _) => "outside".into(),
        };
        let count = taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let is_local = objects.get(id).is_some_and(|object| object.kind == ObjectKind::Local);
        vocabulary.name_object(number, if *count == 1 { name } else { format!("{name}'{count}") }, is_local);
    }
}

fn global_name(checked: &Checked, source: &SourceTypes, id: GlobalId) -> String {
    let (module, global) = (checked.module(), &checked.module().globals[id]);
    match (source.global(id), global.initialiser.map(|constant| &module.constants[constant].kind)) {
        (Some(variable), _) => variable.name.clone(),
        (None, Some(ConstantKind::Bytes(text))) if global.name.starts_with(".str") => {
            format!("{:?}", shortened(&String::from_utf8_lossy(text.strip_suffix(&[0]).unwrap_or(text)), LONGEST_QUOTE))
        }
        // Clang keeps the initialiser of `a` in `f` as `__const.f.a`.
        _ => match global.name.strip_prefix("__const.").and_then(|name| name.split_once('.')) {
            Some((_, variable)) => format!("{variable}.initialiser"),
            None => global.name.clone(),
        },
    }
}

fn read_values(checked: &Checked, source: &SourceTypes, form: Form, vocabulary: &mut Vocabulary) {
    let (terms, module, record) = (checked.terms(), checked.module(), checked.record());
    let mut known: Vec<Option<Option<Reading>>> = vec![None; module.instructions.len()];
    let is_store = |id: InstructionId| matches!(module.instructions[id].operation, Operation::Store { .. });
    let stores = record.origins.iter().filter(|(raw, at)| terms[*raw].op == Op::Store && is_store(at.instruction));
    for (raw, id) in record.values.iter().copied().chain(stores.map(|(raw, at)| (*raw, at.instruction))) {
        let reading = *known[id.index()].get_or_insert_with(|| source.reading(id));
        let (Some(reading), Some(term)) = (reading, checked.in_form(raw, form)) else { continue };
        let term = if terms.width(term) == 1 && terms[term].op == Op::Not { terms[term][0] } else { term };
        let compared = |term: TermId| matches!(terms[term].op, Op::Eq | Op::Ne).then(|| terms.width(terms[term][0]));
        // A rule may have left an equation between narrower values, which have a type of their own.
        if terms[term].op != Op::Constant && compared(term) == compared(raw) {
            vocabulary.read_as(term, reading);
        }
    }
    for &parameter in &record.parameters {
        let call = checked.encoding().inputs.instruction_of(parameter);
        call.and_then(|id| source.reading_of_input(id)).into_iter().for_each(|it| vocabulary.read_as(parameter, it));
    }
}

//! Marks the unsigned result of a function with no body as `zeroext`, as clang does for narrow ones. The IR has
//! no other sign of it, and an input of 4000000000 would be shown as negative.

use super::insertions::Insertions;
use super::source::{Source, Token};
use crate::ir::{Module, Type, sign_in_name};

pub(super) fn mark(module: &Module, source: &Source, insertions: &mut Insertions) {
    let mut unsigned_types = vec!["unsigned", "size_t"];
    for clause in (0..source.clauses.len()).filter(|&clause| source.clauses[clause].block.is_none()) {
        let tokens = source.tokens_of(clause);
        let is_word = |token: &&Token| token.text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let is_unsigned =
            |word: &str| unsigned_types.contains(&word) || word.starts_with("uint") && word.ends_with("_t");
        if !tokens.iter().take_while(is_word).any(|token| is_unsigned(&token.text)) {
            continue;
        }
        if let [first, .., name, _] = tokens
            && first.text == "typedef"
        {
            unsigned_types.push(&name.text);
            continue;
        }
        let declared = tokens.windows(2).take_while(|pair| pair[0].text != "=").filter(|pair| pair[1].text == "(");
        for id in declared.filter_map(|pair| module.function_named(&pair[0].text)) {
            let function = &module.functions[id];
            let is_wide = matches!(module.types[function.result], Type::Int(32..));
            if is_wide
                && !function.has_body()
                && !function.result_attributes.signext
                && sign_in_name(&function.name) != Some(false)
            {
                insertions.zero_extend_result(id);
            }
        }
    }
}

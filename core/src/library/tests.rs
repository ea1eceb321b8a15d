use super::catalogue::Catalogue;
use super::target::Target;
use super::*;
use crate::ir;

const HEADERS: [&str; 4] = [
    "target triple = \"x86_64-unknown-linux-gnu\"",
    "target datalayout = \"e-p:32:32\"\ntarget triple = \"i386-unknown-linux-gnu\"",
    "target datalayout = \"E\"\ntarget triple = \"powerpc64-unknown-linux-gnu\"",
    "target triple = \"x86_64-pc-windows-msvc\"",
];

fn link(text: &str) -> Result<Linked, NoEntry> {
    Linked::new(ir::parse(text, &()).unwrap_or_else(|error| panic!("{error}\n{text}")), &Options::default(), false)
}

/// What the first call in the entry function does; `None` if it runs a body.
fn first_call(text: &str) -> Option<Builtin> {
    let program = link(text).unwrap();
    let module = &program.module;
    let mut instructions = module.functions[program.entry].instructions();
    let (callee, _) = instructions.find_map(|id| uses::direct_call(module, &module.instructions[id])).unwrap();
    program.builtin(callee).cloned()
}

#[test]
fn every_model_links_on_every_kind_of_target() {
    for header in HEADERS {
        let catalogue = Catalogue::new(Target::of(&ir::parse(header, &()).unwrap()));
        let characters = "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper \
            isxdigit __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc";
        let names = catalogue.names().chain(characters.split(' ')).filter(|name| catalogue.offers(name));
        let (mut declarations, mut calls) = (String::new(), String::new());
        for name in names {
            let signature = catalogue.signature(name);
            let arguments: Vec<String> = signature.parameters.iter().map(|ty| format!("{ty} undef")).collect();
            declarations += &format!("declare {} @{name}({})\n", signature.result, signature.parameters.join(", "));
            calls += &format!("call {} @{name}({})\n", signature.result, arguments.join(", "));
        }
        let program = link(&format!("{header}\n{declarations}define void @main() {{\n{calls}ret void\n}}")).unwrap();
        let module = &program.module;
        for id in module.functions[program.entry].instructions() {
            if let Some((callee, _)) = uses::direct_call(module, &module.instructions[id]) {
                assert!(module.functions[callee].has_body(), "{}", module.functions[callee].name);
            }
        }
    }
}

#[test]
fn a_name_decides_what_a_function_without_a_body_means() {
    let meaning = |name: &str| {
        first_call(&format!("declare i32 @{name}(i32)\ndefine void @f() {{\ncall i32 @{name}(i32 1)\nret void\n}}"))
    };
    assert_eq!(meaning("nondet_int"), Some(Builtin::Input { assumed: false }));
    assert_eq!(meaning("read_sensor"), Some(Builtin::Input { assumed: true }));
    assert_eq!(meaning("__CPROVER_assume"), Some(Builtin::Assume));
    assert_eq!(meaning("toupper"), None);
    assert_eq!(meaning("\"\\01_toupper$UNIX2003\""), None);
    assert!(matches!(meaning("fork"), Some(Builtin::Unsupported(construct)) if construct.contains("`fork`")));
}

#[test]
fn without_main_the_entry_is_the_only_function_that_nothing_calls() {
    let leaf = "define void @leaf() {\nret void\n}\n";
    let program = link(&format!("{leaf}define void @root() {{\ncall void @leaf()\nret void\n}}")).unwrap();
    assert_eq!(program.module.functions[program.entry].name, "root");

    let refusal = link(&format!("{leaf}define void @other() {{\nret void\n}}")).unwrap_err();
    assert_eq!(refusal.message, "there is no `main`; choose the entry from `leaf`, `other`");
}

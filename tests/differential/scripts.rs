//! Generated SMT-LIB scripts, with arrays of arrays, functions, quantifiers and several queries, against Z3.

use crate::tools::{Finding, check, folder, run};
use fastrand::Rng;
use serde_json::Value;
use std::path::Path;

#[derive(Clone, PartialEq)]
enum Sort {
    Bool,
    Bits(u32),
    Declared,
    Array(Box<[Sort; 2]>),
}

impl std::fmt::Display for Sort {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Bool => f.write_str("Bool"),
            Self::Bits(width) => write!(f, "(_ BitVec {width})"),
            Self::Declared => f.write_str("U"),
            Self::Array(parts) => write!(f, "(Array {} {})", parts[0], parts[1]),
        }
    }
}

const BINARY: [&str; 9] =
    ["bvadd", "bvsub", "bvand", "bvxor", "bvlshr", "bvsmod_i", "bvudiv_i", "ext_rotate_left", "ext_rotate_right"];
/// Not the signed tests of products: Z3 4.8 gives `bvsmul_noovfl` another meaning on constants than on variables.
const PREDICATES: [&str; 3] = ["bvult", "bvsle", "bvumul_noovfl"];

struct Generator {
    random: Rng,
    sorts: Vec<Sort>,
    /// Each name in scope, with its parameters and result.
    symbols: Vec<(String, Vec<Sort>, Sort)>,
    has_quantifiers: bool,
    has_constant_arrays: bool,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut sorts = vec![Sort::Bool];
        sorts.extend([(); 2].map(|()| Sort::Bits(random.choice([1, 2, 2, 3, 8, 40, 70]).unwrap())));
        sorts.extend((random.u8(..6) == 0).then_some(Sort::Declared));
        let scalars = sorts.len();
        for _ in 0..random.usize(1..3) {
            let element = if random.bool() { sorts.last() } else { random.choice(&sorts) }.unwrap().clone();
            sorts.push(Sort::Array(Box::new([sorts[random.usize(..scalars)].clone(), element])));
        }
        Self {
            has_quantifiers: random.u8(..4) == 0,
            has_constant_arrays: random.bool(),
            random,
            sorts,
            symbols: Vec::new(),
        }
    }

    fn sort(&mut self) -> Sort {
        self.random.choice(&self.sorts).unwrap().clone()
    }

    fn apply(&mut self, name: &str, sorts: &[Sort], depth: u32) -> String {
        let arguments: String = sorts.iter().map(|sort| format!(" {}", self.term(sort, depth))).collect();
        if sorts.is_empty() { name.into() } else { format!("({name}{arguments})") }
    }

    fn term(&mut self, sort: &Sort, depth: u32) -> String {
        let (other, same, below) = (self.sort(), || sort.clone(), depth.saturating_sub(1));
        match (if depth == 0 { 0 } else { self.random.u8(..12) }, sort, &other) {
            (0, Sort::Bits(width), _) if self.random.u8(..3) == 0 => {
                format!("(_ bv{} {width})", self.random.u32(..1 << width.min(&3)))
            }
            (1, ..) => self.apply("ite", &[Sort::Bool, same(), same()], below),
            (2..5, _, Sort::Array(parts)) if parts[1] == *sort => {
                self.apply("select", &[other.clone(), parts[0].clone()], below)
            }
            (5..9, Sort::Array(parts), _) => self.apply("store", &[same(), parts[0].clone(), parts[1].clone()], below),
            (9 | 10, Sort::Array(parts), _) if self.has_constant_arrays => {
                self.apply(&format!("(as const {sort})"), &parts[1..], below)
            }
            (5..8, Sort::Bits(..=8), _) => {
                let name = self.random.choice(BINARY).unwrap();
                self.apply(name, &[same(), same()], below)
            }
            (2 | 3, Sort::Bool, Sort::Bits(2..=8)) => {
                let name = self.random.choice(PREDICATES).unwrap();
                self.apply(name, &[other.clone(), other], below)
            }
            (2..9, Sort::Bool, _) => self.comparison(below),
            (9, Sort::Bool, _) if self.has_quantifiers => self.quantified(depth),
            (9 | 10, Sort::Bool, _) => {
                let name = self.random.choice(["and", "or", "=>", "xor"]).unwrap();
                self.apply(name, &[Sort::Bool, Sort::Bool], depth)
            }
            _ => {
                let fitting =
                    Vec::from_iter(self.symbols.iter().filter(|it| it.2 == *sort && (depth > 0 || it.1.is_empty())));
                let (name, parameters, _) = self.random.choice(fitting).unwrap().clone();
                self.apply(&name, &parameters, below)
            }
        }
    }

    fn comparison(&mut self, depth: u32) -> String {
        let sort = if self.random.bool() { self.sorts.last().unwrap().clone() } else { self.sort() };
        let (name, count) =
            self.random.choice([("=", 2), ("=", 2), ("=", 3), ("distinct", 2), ("distinct", 3)]).unwrap();
        self.apply(name, &vec![sort; count], depth)
    }

    fn quantified(&mut self, depth: u32) -> String {
        let (name, sort) = (format!("q{}", self.symbols.len()), self.sort());
        self.symbols.extend(std::iter::repeat_n((name.clone(), Vec::new(), sort.clone()), 3));
        let body = self.term(&Sort::Bool, depth);
        self.symbols.truncate(self.symbols.len() - 3);
        format!("({} (({name} {sort})) {body})", self.random.choice(["forall", "exists"]).unwrap())
    }

    fn declarations(&mut self) -> String {
        let mut signatures =
            Vec::from_iter(self.sorts.iter().chain(&self.sorts).map(|sort| (Vec::new(), sort.clone())));
        for _ in 0..self.random.u8(..4) {
            signatures.push(((0..self.random.u8(1..3)).map(|_| self.sort()).collect(), self.sort()));
        }
        let mut text = String::new();
        for (parameters, result) in signatures {
            let (name, listed) =
                (format!("s{}", self.symbols.len()), Vec::from_iter(parameters.iter().map(Sort::to_string)));
            text += &format!("(declare-fun {name} ({}) {result})\n", listed.join(" "));
            self.symbols.push((name, parameters, result));
        }
        text
    }

    /// A `define-fun` whose body is a condition.
    fn definition(&mut self) -> String {
        let sort = self.sort();
        self.symbols.push(("p".into(), Vec::new(), sort.clone()));
        let body = if self.has_quantifiers { self.quantified(2) } else { self.comparison(2) };
        *self.symbols.last_mut().unwrap() = ("defined".into(), vec![sort.clone()], Sort::Bool);
        format!("(define-fun defined ((p {sort})) Bool {body})\n")
    }

    fn assertions(&mut self) -> String {
        let assertion = |it: &mut Self| match it.random.u8(..4) {
            0 => it.comparison(2),
            1 if it.has_quantifiers => it.quantified(2),
            _ => it.term(&Sort::Bool, 3),
        };
        (0..self.random.u8(1..4)).map(|_| format!("(assert {})\n", assertion(self))).collect()
    }
}

fn z3(folder: &Path, script: &str) -> String {
    std::fs::write(folder.join("z3.smt2"), script).unwrap();
    String::from_utf8_lossy(&run(folder, "z3", &["-T:5", "z3.smt2"]).stdout).trim().into()
}

/// Z3 answers each query by itself. Where Unspool has a model, Z3 is asked about that too.
pub fn judge(seed: u64) -> Vec<Finding> {
    let (folder, mut generator) = (folder(&format!("script-{seed}")), Generator::new(seed));
    let (declarations, common) = (generator.declarations(), generator.definition() + &generator.assertions());
    let queries = [(); 3].map(|()| generator.assertions());
    let asked = queries.each_ref().map(|it| format!("(push 1)\n{it}(check-sat)\n(get-model)\n(pop 1)\n")).concat();
    std::fs::write(folder.join("script.smt2"), format!("(declare-sort U 0)\n{declarations}{common}{asked}")).unwrap();
    let report = match check(&folder, "script.smt2", &[]) {
        Ok(report) => report,
        Err(crash) => return vec![Finding::Disagrees(crash)],
    };
    let judge = |(query, result): (&String, &Value)| {
        let ask =
            |declarations: &str| z3(&folder, &format!("(declare-sort U 0)\n{declarations}{common}{query}(check-sat)"));
        let model = result["model"].as_array().map(|it| String::from_iter(it.iter().filter_map(Value::as_str)));
        // Z3 cannot read the elements of a declared sort.
        let in_model = model.filter(|it| !it.contains('@')).map(|it| ask(&it));
        let reason = result["reason"].as_str().unwrap_or_default();
        match (result["verdict"].as_str().unwrap(), &*ask(&declarations), in_model.as_deref()) {
            ("unsafe", "sat", Some("sat")) => Finding::Agrees("sat, in the same model".into()),
            ("unsafe", "sat", None) => Finding::Agrees("sat".into()),
            ("safe", "unsat", _) => Finding::Agrees("unsat".into()),
            ("unknown", ..) if reason.contains("every value") => Finding::Undecided("a universal quantifier".into()),
            ("unknown", ..) if reason.contains("declared sort") => Finding::Undecided("the size of a sort".into()),
            ("unknown", ..) if reason.contains("lower the bound") => Finding::Undecided("a limit".into()),
            ("safe" | "unsafe", "unknown" | "timeout", _) | (.., Some("unknown" | "timeout")) => {
                Finding::Skipped("Z3 has no answer".into())
            }
            (ours, theirs, _) => Finding::Disagrees(format!(
                "line {}: {ours} {reason}, but Z3: {theirs}, in the model {in_model:?}",
                result["line"]
            )),
        }
    };
    let findings = Vec::from_iter(queries.iter().zip(report["queries"].as_array().unwrap()).map(judge));
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    findings
}

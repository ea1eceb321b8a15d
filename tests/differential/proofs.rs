//! `--prove` on generated loops over small types, whose every state is explored natively.
//!
//! A program has one probe. The native run finds the values that it takes, and how many choices each needs. The checker is
//! then told that it never takes the one that needs most, which is false, and that it stays among them, which is true.

use crate::tools::{Finding, folder, output, run};
use fastrand::Rng;
use serde_json::Value;
use std::path::Path;

const PLACES: [&str; 9] = ["a", "b", "c", "g", "m", "s.x", "row[1]", "*p", "*cell"];
const POINTEES: [&str; 6] = ["&g", "&m", "&s.x", "&row[1]", "&row[a & 3]", "cell"];

struct Generator {
    random: Rng,
    places: Vec<&'static str>,
    labels: u32,
    is_probed: bool,
}

impl Generator {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(..options.len())]
    }

    fn place(&mut self) -> &'static str {
        self.places[self.random.usize(..self.places.len())]
    }

    fn number(&mut self) -> u8 {
        if self.random.bool() { self.random.u8(..5) } else { self.random.u8(..100) }
    }

    fn condition(&mut self) -> String {
        let (place, sign) = (self.place(), self.pick(&["==", "!=", "<", ">", ">=", "<"]));
        match self.random.u8(..6) {
            0 => "CHOICE".into(),
            1 => format!("{place} {sign} {}", self.place()),
            2 => format!("{place} % 2"),
            _ => format!("{place} {sign} {}", self.number()),
        }
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let (place, other, step) = (self.place(), self.place(), self.random.u8(1..4));
        let addressed = if ["a", "b", "c"].contains(&place) { "m" } else { place };
        match self.random.u8(..if depth == 0 { 12 } else { 19 }) {
            0..=2 => format!("{place} += {step};"),
            3 => format!("{place} -= {step};"),
            4 => format!("{place} = {};", self.number()),
            5 => format!("{place} = {other} + {};", step - 1),
            6 => format!("{}(&{addressed});", self.pick(&["bump", "bump", "indirectly", "promised"])),
            7 => format!("{place} = {}({other});", self.pick(&["tick", "next"])),
            8 => format!("p = {};", self.pick(&POINTEES)),
            9 => format!("row[{other} & 3] {}= {step};", self.pick(&["", "+"])),
            10 => format!("memcpy(&{addressed}, &s, 1); s.x++;"),
            11 if in_loop => format!("if ({}) {};", self.condition(), self.pick(&["break", "continue"])),
            11..=14 => format!("if ({}) {{ {} }}", self.condition(), self.block(depth.saturating_sub(1), in_loop)),
            15 | 16 => format!(
                "if ({}) {{ {} }} else {{ {} }}",
                self.condition(),
                self.block(depth - 1, in_loop),
                self.block(0, in_loop)
            ),
            _ => self.repetition(depth - 1),
        }
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let mut statements = Vec::from_iter((0..self.random.u8(1..4)).map(|_| self.statement(depth, in_loop)));
        if in_loop && !self.is_probed && self.random.u8(..8) == 0 {
            self.is_probed = true;
            statements.push("PROBE;".into());
        }
        statements.join("\n")
    }

    /// Each round makes a choice, so that the exploration sees it.
    fn repetition(&mut self, depth: u32) -> String {
        let (condition, body) = (self.condition(), self.block(depth, true));
        self.labels += 1;
        let label = format!("label{}", self.labels);
        match self.random.u8(..8) {
            0 => format!("do {{\n{body}\n}} while (CHOICE);"),
            1 | 2 => format!("while ((void)CHOICE, {condition}) {{\n{body}\n}}"),
            3 => format!("{label}: do {{\n{body}\n}} while (0); if (CHOICE) goto {label};"),
            4 => format!(
                "if ({condition}) goto {label};\nwhile (CHOICE) {{\n{body}\n{label}: {}\n}}",
                self.statement(0, true)
            ),
            5 if !std::mem::replace(&mut self.is_probed, true) => {
                format!("while (AT_HEAD CHOICE) INVARIANT {{\n{body}\n}}")
            }
            _ => format!("while (CHOICE) {{\n{body}\n}}"),
        }
    }
}

fn program(mut random: Rng) -> String {
    let places = Vec::from_iter((0..random.u8(2..4)).map(|_| PLACES[random.usize(..PLACES.len())]));
    let mut generator = Generator { random, places, labels: 0, is_probed: false };
    let loops = Vec::from_iter((0..generator.random.u8(1..3)).map(|_| generator.repetition(2)));
    let watched = generator.places.iter().chain(&["g", "m", "row[2]"]).copied().collect::<Vec<_>>();
    let probed = match generator.random.u8(..4) {
        0 => format!("{} - {}", generator.place(), generator.place()),
        1 => generator.pick(&watched).into(),
        _ => generator.place().into(),
    };
    let first = [0; 3].map(|_| generator.number());
    format!(
        "#include \"exploration.h\"\n#define PROBED (unsigned char)({probed})\n\
         void program(void) {{\nVARIABLES({}, {}, {}, {});\n{}\n{}\n}}\n",
        first[0],
        first[1],
        first[2],
        generator.pick(&POINTEES),
        loops.join("\n"),
        if generator.is_probed { "" } else { "PROBE;" }
    )
}

/// Writes a program whose states are few enough to visit, and gives the values of its probe, by how many choices they need.
fn explored(folder: &Path, seed: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    std::fs::write(folder.join("exploration.h"), include_str!("exploration.h")).unwrap();
    loop {
        std::fs::write(folder.join("program.c"), program(random.fork())).unwrap();
        output(folder, "cc", &["-DNATIVE", "-w", "program.c", "-o", "native"]).unwrap();
        let lines = output(folder, folder.join("native").to_str().unwrap(), &[]).unwrap_or_default();
        // With few values, the last is seldom beyond the bound.
        if lines.lines().count() > if seed.is_multiple_of(4) { 0 } else { 4 } {
            return lines.lines().map(|line| line.parse().unwrap()).collect();
        }
    }
}

pub fn judge(seed: u64) -> Vec<Finding> {
    let folder = folder(&format!("proofs-{seed}"));
    let values = explored(&folder, seed);
    let [latest, least, most] = [values.last(), values.iter().min(), values.iter().max()].map(Option::unwrap);
    let missing = (*least..*most).find(|value| !values.contains(value)).map(|value| format!("(v) != {value}"));
    let truth = missing.or((most - least < u8::MAX).then(|| format!("({least} <= (v) && (v) <= {most})")));

    let ask = |(claim, is_true): (String, bool)| {
        let (claim, target) = (format!("-DCLAIM(v)={claim}"), if seed.is_multiple_of(3) { "i386" } else { "x86_64" });
        let options =
            ["--entry", "program", "--prove", "--unwind", "3", "--json", "--timeout", "1", "--target", target];
        let ran =
            run(&folder, env!("CARGO_BIN_EXE_unspool"), &[&["check", "program.c", &claim], &options[..]].concat());
        let Ok(report) = serde_json::from_slice::<Value>(&ran.stdout) else {
            return Finding::Disagrees(String::from_utf8_lossy(&ran.stderr).into());
        };
        let is_lost = report["failed_proof"]["counterexample"]["replayed"] == false;
        match (report["verdict"].as_str().unwrap(), is_true) {
            ("safe", false) | ("unsafe", true) => Finding::Disagrees(format!("{claim}: {}", report["summary"])),
            _ if is_lost => Finding::Disagrees(format!("{claim}: the counterexample to induction does not replay")),
            ("safe", _) if report["proof"].is_object() => Finding::Agrees("true, and proved by induction".into()),
            ("safe" | "unsafe", _) => Finding::Agrees("decided within the bound".into()),
            (_, false) => Finding::Agrees("false beyond the bound, and not proved".into()),
            (_, true) => Finding::Undecided("true, but not proved".into()),
        }
    };
    let findings =
        Vec::from_iter([(format!("(v) != {latest}"), false)].into_iter().chain(truth.map(|it| (it, true))).map(ask));
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    findings
}

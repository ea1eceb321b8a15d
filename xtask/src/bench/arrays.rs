//! The effects that the array papers report: each technique against its baseline.

use super::measure::{fastest, measure};
use anyhow::{Result, ensure};
use std::fmt::Write;
use std::path::Path;
use xshell::{Shell, cmd};

const CHAINS: [usize; 2] = [36_000, 360_000];

/// Every turn of the array is read whole again.
const REORDERING: &str = "#include <assert.h>
int nondet_int(void);
int main(void) {
  int cells[N], common = -1;
  for (int i = 0; i < N; i++) common &= cells[i] = nondet_int();
  for (int turn = 1; turn < N; turn++) {
    int first = cells[0], again = -1;
    cells[0] = cells[turn];
    cells[turn] = first;
    for (int i = 0; i < N; i++) again &= cells[i];
    assert(again == common);
  }
}";

const COPIES: &str = "#include <assert.h>
#include <string.h>
void copies(unsigned length, unsigned at) {
  char first[N], second[N], third[N];
  if (length > N || at >= length) return;
  memcpy(second, first, length);
  memcpy(third, second, length);
  assert(third[at] == first[at]);
}";

/// Each store takes its value from one half-way back, so a list is walked far for every read.
fn chain(length: usize) -> Result<String> {
    let mut script = String::from(
        "(define-sort A () (Array (_ BitVec 32) (_ BitVec 8))) (declare-const m0 A) (declare-const p (_ BitVec 32))\n",
    );
    let at = |distance: usize| format!("(bvadd p #x{distance:08x})");
    for new in 1..=length {
        let old = new - 1;
        writeln!(script, "(define-fun m{new} () A (store m{old} {} (select m{old} {})))", at(new), at(new / 2))?;
    }
    Ok(script + &format!("(assert (distinct (select m{length} {}) (select m0 p)))\n", at(length)))
}

pub fn measure_all(sh: &Shell, unspool: &Path) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    println!("\n| Task | Options | Encode and rewrite (ms) | Solve (ms) | CPU s | MB |\n|---|---|--:|--:|--:|--:|");
    let compare = |task: &str, name: &str, text: &str, shared: &str, variants: &[&str]| {
        let file = folder.path().join(name);
        sh.write_file(&file, text)?;
        for variant in variants {
            let options = &Vec::from_iter(shared.split_whitespace().chain(variant.split(' ')));
            let run = fastest(|| measure(cmd!(sh, "{unspool} check {file} --json {options...}")))?;
            ensure!(run.status.is_none_or(|status| status == 0), "{task} with {variant} exits with {:?}", run.status);
            let [encode, solve] =
                ["encode", "solve"].map(|it| run.stage_ms(it).map_or(String::new(), |ms| format!("{ms:.0}")));
            println!("| {task} | `{variant}` | {encode} | {solve} | {run} |");
        }
        Ok(())
    };
    for length in CHAINS {
        let task = format!("{length} reads over writes");
        compare(&task, "chain.smt2", &chain(length)?, "", &["--memory fas", "--memory list"])?;
    }
    let strategies = ["--memory seam", "--memory seam --no-store-maps", "--memory fas", "--memory list"];
    compare("Reordering 120 cells", "reordering.c", REORDERING, "-DN=120 --unwind 120", &strategies)?;
    let encodings = ["--ranges eager", "--ranges instantiate", "--ranges loops"];
    compare("Two copies of up to 256 bytes", "copies.c", COPIES, "-DN=256 --unwind 256", &encodings)?;
    let squares = sh.read_file("static/examples/squares.c")?;
    compare("100,000 squares", "squares.c", &squares, "", &["--abstract-arrays", "--unwind 100000"])
}

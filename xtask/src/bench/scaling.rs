//! How fast IR is parsed, and how the cost before solving grows with the bound.

use super::measure::{fastest, measure};
use anyhow::{Context, Result};
use std::path::Path;
use xshell::{Shell, cmd};

const COPIES: usize = 3000;
const BOUNDS: [u32; 2] = [20_000, 200_000];

/// A branch and a store in each round, and nothing for the solver.
const LOOP: &str = "
@cells = global [8 x i32] zeroinitializer
declare i32 @nondet_int()
define void @main() {
start:
  br label %round
round:
  %i = phi i32 [0, %start], [%next, %join]
  %x = call i32 @nondet_int()
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %keep, label %join
keep:
  %index = urem i32 %i, 8
  %cell = getelementptr [8 x i32], ptr @cells, i32 0, i32 %index
  store i32 %x, ptr %cell
  br label %join
join:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, ROUNDS
  br i1 %again, label %round, label %end
end:
  ret void
}";

pub fn measure_all(sh: &Shell, unspool: &Path) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let (source, ir) = (folder.path().join("many.c"), folder.path().join("many.ll"));
    let program = sh.read_file("bench/binary-search.c")?;
    let function =
        &program[program.find("int search").context("no search")?..program.find("int main").context("no main")?];
    let copies: String = (0..COPIES).map(|copy| function.replace("search", &format!("search{copy}"))).collect();
    sh.write_file(&source, copies + "int main(void) { return 0; }\n")?;
    let text = cmd!(sh, "{unspool} check {source} -DN=8 --emit ir").quiet().read()?;
    sh.write_file(&ir, &text)?;
    let ms = fastest(|| measure(cmd!(sh, "{unspool} check {ir} --json")))?.stage_ms("parse").context("no report")?;
    let megabytes = text.len() as f64 / 1e6;
    println!("Parsing and linking {megabytes:.0} MB of IR with debug info: {:.0} MB/s.", megabytes / ms * 1e3);

    for bound in BOUNDS.map(|bound| bound.to_string()) {
        sh.write_file(&ir, LOOP.replace("ROUNDS", &bound))?;
        let run = fastest(|| measure(cmd!(sh, "{unspool} check {ir} --unwind {bound} --json")))?;
        println!("A loop of {bound} rounds: {:.2} s, {:.0} MB.", run.seconds, run.megabytes);
    }
    Ok(())
}

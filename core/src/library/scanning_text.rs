//! The model of one call to `sscanf`. Directive N begins at the pointer `%fromN`.

use super::formats::{Conversion, Directive, Draft, Refusal};
use super::linker::Linker;
use super::members::Rooms;
use super::scanning::{SPACES, beginnings, listed};

/// What `number.read` gives.
const NUMBER: &str = "{ i64, i1, i1, $size, i1 }";

impl Linker<'_> {
    pub(super) fn scan_text(&mut self, directives: &[Directive], draft: &mut Draft) -> Result<(), Refusal> {
        let mut targets = Vec::new();
        for directive in directives {
            targets.push(match directive {
                Directive::Conversion(it) if it.is_float() => return Err(it.refusal()),
                Directive::Conversion(it) => self.target_of(it, draft)?,
                Directive::Byte(_) => None,
            });
        }
        let rooms = self.rooms(draft.id, draft.call, &Vec::from_iter(targets.iter().flatten().copied()), draft.taken);
        draft.body += &rooms.text;
        draft.further.clone_from(&rooms.parameters);
        draft.line("%outcome = alloca $int\n  call $size @strlen(ptr %argument0)\n  %from0 = getelementptr i8, ptr %argument0, i32 0");

        let mut stored = 0;
        for ((index, directive), target) in directives.iter().enumerate().zip(targets) {
            let conversion = if let Directive::Conversion(it) = directive { Some(it) } else { None };
            let is_space = matches!(directive, Directive::Byte(byte) if SPACES.contains(byte));
            let most_spaces =
                if is_space || conversion.is_some_and(|it| !b"c[n".contains(&it.letter)) { -1 } else { 0 };
            draft.line(&format!(
                "%spaces{index} = call $size @text.span(ptr %from{index}, i258 {}, $size {most_spaces})
  %at{index} = getelementptr i8, ptr %from{index}, $size %spaces{index}",
                listed(SPACES)
            ));
            let mut step = Step { index, stored, draft };
            let length = match (directive, target) {
                _ if is_space => "0".into(),
                (Directive::Byte(byte), _) => step.expect(*byte),
                (Directive::Conversion(it), _) if it.letter == b'n' => step.tell(&self.stored_type(it)?, target),
                (Directive::Conversion(it), _) if it.base().is_some() => {
                    step.number(it, (self.integer_width(it)?, self.target.long), target)
                }
                (Directive::Conversion(it), _) => step.word(it, target, &rooms)?,
            };
            stored += i32::from(target.is_some() && conversion.is_some_and(|it| it.letter != b'n'));
            draft.line(&format!("%from{} = getelementptr i8, ptr %at{index}, $size {length}", index + 1));
        }
        draft.line(&format!(
            "store $int {stored}, ptr %outcome\n  br label %end\nend:\n  %result = load $int, ptr %outcome"
        ));
        Ok(())
    }
}

/// One directive, whose input begins at `%atN`. Each method gives how many bytes it takes.
struct Step<'d, 'a> {
    index: usize,
    /// How many conversions have stored something before it.
    stored: i32,
    draft: &'d mut Draft<'a>,
}

impl Step<'_, '_> {
    /// Returns from the call if the comparison holds.
    fn stop_if(&mut self, name: &str, comparison: &str, result: i32) {
        let name = format!("{name}{}", self.index);
        self.draft.line(&format!(
            "store $int {result}, ptr %outcome\n  %{name} = icmp {comparison}
  br i1 %{name}, label %end, label %not.{name}\nnot.{name}:"
        ));
    }

    fn stop_at_end(&mut self) {
        let index = self.index;
        self.draft.line(&format!("%first{index} = load i8, ptr %at{index}"));
        self.stop_if("ends", &format!("eq i8 %first{index}, 0"), if self.stored == 0 { -1 } else { self.stored });
    }

    fn expect(&mut self, byte: u8) -> String {
        self.stop_at_end();
        self.stop_if("differs", &format!("ne i8 %first{}, {byte}", self.index), self.stored);
        "1".into()
    }

    fn tell(&mut self, ty: &str, target: Option<usize>) -> String {
        let index = self.index;
        if let Some(at) = target {
            self.draft.line(&format!(
                "%here{index} = call $size @object.offset(ptr %at{index})
  %start{index} = call $size @object.offset(ptr %argument0)
  %taken{index} = sub $size %here{index}, %start{index}
  %wide.taken{index} = zext $size %taken{index} to i128
  %value{index} = trunc i128 %wide.taken{index} to {ty}
  store {ty} %value{index}, ptr %argument{at}"
            ));
        }
        "0".into()
    }

    /// As in glibc, it is read as a `long` or wider and then cut down.
    fn number(&mut self, conversion: &Conversion, (bits, long): (u32, u32), target: Option<usize>) -> String {
        let (index, limit) = (self.index, conversion.most_bytes().map_or(-1, i32::from));
        let base = conversion.base().filter(|_| conversion.letter != b'i').unwrap_or(0);
        self.stop_at_end();
        self.draft.line(&format!(
            "%number{index} = call {NUMBER} @number.read(ptr %at{index}, i8 {base}, $size {limit})
  %length{index} = extractvalue {NUMBER} %number{index}, 3
  %dangles{index} = extractvalue {NUMBER} %number{index}, 4
  call void @number.refuse_prefix(i1 %dangles{index})"
        ));
        self.stop_if("none", &format!("eq $size %length{index}, 0"), self.stored);
        if let Some(at) = target {
            let signed = conversion.is_signed();
            let most = u64::MAX >> (64 - bits.max(long) + u32::from(signed));
            self.draft.line(&format!(
                "%long{index} = call i64 @number.value({NUMBER} %number{index}, i64 {most}, i1 {signed})
  %wide.number{index} = zext i64 %long{index} to i128
  %value{index} = trunc i128 %wide.number{index} to i{bits}
  store i{bits} %value{index}, ptr %argument{at}"
            ));
        }
        format!("%length{index}")
    }

    fn word(&mut self, conversion: &Conversion, target: Option<usize>, rooms: &Rooms) -> Result<String, Refusal> {
        let (index, is_string, [set, ..]) = (self.index, conversion.letter != b'c', beginnings(conversion)?);
        let limit = conversion.most_bytes().map_or(if is_string { -1 } else { 1 }, i32::from);
        self.stop_at_end();
        self.draft.line(&format!("%length{index} = call $size @text.span(ptr %at{index}, i258 {set}, $size {limit})"));
        self.stop_if("none", &format!("eq $size %length{index}, 0"), self.stored);
        let Some(at) = target else { return Ok(format!("%length{index}")) };
        self.draft.line(&format!("call void @llvm.memcpy(ptr %argument{at}, ptr %at{index}, $size %length{index})"));
        if is_string {
            self.draft.line(&format!(
                "%last{index} = getelementptr i8, ptr %argument{at}, $size %length{index}\n  store i8 0, ptr %last{index}"
            ));
        }
        if let Some(room) = rooms.of(at) {
            self.draft.line(&format!(
                "%size{index} = add $size %length{index}, {}\n  call void @member.write($size {room}, $size %size{index})",
                u8::from(is_string)
            ));
        }
        Ok(format!("%length{index}"))
    }
}

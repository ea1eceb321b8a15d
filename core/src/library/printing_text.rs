//! The model of one call to `sprintf` or `snprintf`. It has no loop of its own, so a number needs no bound.

use super::formats::{Directive, Draft, Refusal};
use super::linker::Linker;
use super::meaning::Medium;
use super::printing::Field;
use std::iter::successors;

/// The first arguments of each function in models/text.ll.
const OUTPUT: &str = "ptr %argument0, i64 %room";

impl Linker<'_> {
    pub(super) fn print_to_text(&mut self, directives: &[Directive], draft: &mut Draft) -> Result<(), Refusal> {
        let mut fields = Vec::new();
        for directive in directives {
            match directive {
                Directive::Conversion(it) if it.is_inexact() => return Err(it.refusal()),
                Directive::Conversion(it) => fields.push(self.field(it, draft)?),
                Directive::Byte(_) => {}
            }
        }
        let strings = fields.iter().filter(|it| it.conversion.letter == b's').map(|it| it.position);
        let rooms = self.rooms(draft.id, draft.call, &Vec::from_iter(strings.chain([0])), draft.taken);
        draft.body += &rooms.text;
        draft.further.clone_from(&rooms.parameters);
        let size = if draft.medium == Medium::SizedText { "$size %argument1" } else { "i64 -1" };
        draft.line(&format!("%wide = zext {size} to i128\n  %size = trunc i128 %wide to i64"));
        draft.line(
            "%some = icmp ne i64 %size, 0\n  %terminator = zext i1 %some to i64\n  %room = sub i64 %size, %terminator",
        );

        // The strings are measured before anything is written, as they may overlap the output.
        fields.iter().for_each(|field| field.read_string(&rooms, draft));
        let (mut fields, mut at) = (fields.iter(), String::from("0"));
        for (index, directive) in directives.iter().enumerate() {
            let length = match directive {
                Directive::Byte(byte) => {
                    draft.line(&format!("call void @text.put({OUTPUT}, i64 {at}, i8 {byte}, i1 true)"));
                    "1".into()
                }
                Directive::Conversion(_) => self.write_field(fields.next().expect("each has one"), &at, draft)?,
            };
            draft.line(&format!("%after{index} = add i64 {at}, {length}"));
            at = format!("%after{index}");
        }
        draft.line(&format!("%written = call $size @text.end(ptr %argument0, i64 %size, i64 %room, i64 {at})"));
        if let Some(room) = rooms.of(0) {
            draft.line(&format!("call void @member.write($size {room}, $size %written)"));
        }
        draft.line(&format!("%result = call $int @print.count(i64 {at})"));
        Ok(())
    }

    /// Gives its length.
    fn write_field(&self, field: &Field, start: &str, draft: &mut Draft) -> Result<String, Refusal> {
        let (Field { conversion, width, precision, position: at }, length) = (field, self.length(field, draft)?);
        let has = |flag: u8| conversion.flags.contains(&flag);
        draft.line(&format!(
            "%field{at} = call i64 @print.field(i64 {length}, $int {width})
  %backwards{at} = icmp slt $int {width}, 0
  %left{at} = or i1 %backwards{at}, {}",
            has(b'-')
        ));
        let frame = |digits: &str, sign: &str, zeros: &str| {
            format!(
                "%end{at} = call i64 @text.field({OUTPUT}, i64 {start}, i64 %field{at}, i64 {length}, i64 {digits}, \
                 i8 {sign}, i1 %left{at}, i1 {zeros})"
            )
        };
        let Some(base) = conversion.printed_base() else {
            draft.line(&frame(&length, "0", "false"));
            draft.line(&format!("%start{at} = sub i64 %end{at}, {length}"));
            draft.line(&match conversion.letter {
                b's' => format!("call void @text.copy({OUTPUT}, i64 %start{at}, ptr %argument{at}, i64 {length})"),
                _ => format!(
                    "%byte{at} = trunc $int %argument{at} to i8
  call void @text.put({OUTPUT}, i64 %start{at}, i8 %byte{at}, i1 true)"
                ),
            });
            return Ok(format!("%field{at}"));
        };
        let positive = [b'+', b' '].into_iter().find(|&flag| has(flag) && conversion.is_signed()).unwrap_or(0);
        draft.line(&format!(
            "%mark{at} = select i1 %negative{at}, i8 45, i8 {positive}
  %loose{at} = icmp slt $int {precision}, 0
  %zeros{at} = and i1 %loose{at}, {}",
            has(b'0')
        ));
        draft.line(&frame(&format!("%digits{at}"), &format!("%mark{at}"), &format!("%zeros{at}")));
        let (bits, ten) = (self.integer_width(conversion)?, if conversion.letter == b'X' { b'A' } else { b'a' });
        let mut rest = format!("%size{at}");
        let powers = successors(Some(1u128), |power| Some(power * u128::from(base)));
        for place in 1..=powers.take_while(|power| power >> bits == 0).count() {
            draft.line(&format!(
                "%last{at}.{place} = urem i{bits} {rest}, {base}
  %rest{at}.{place} = udiv i{bits} {rest}, {base}
  %short{at}.{place} = trunc i{bits} %last{at}.{place} to i4
  %digit{at}.{place} = zext i4 %short{at}.{place} to i8
  call void @text.digit({OUTPUT}, i64 %end{at}, i64 {place}, i64 %digits{at}, i8 %digit{at}.{place}, i8 {ten})"
            ));
            rest = format!("%rest{at}.{place}");
        }
        Ok(format!("%field{at}"))
    }
}

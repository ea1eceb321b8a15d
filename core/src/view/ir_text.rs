//! Lines of IR for reading: coloured, and without what only tools need.

use super::listing::{Style, Token};
use logos::Logos;

#[derive(Logos, Clone, Copy, PartialEq)]
enum Lexeme {
    #[regex(";.*", allow_greedy = true)]
    Comment,
    #[regex(r#"c?"[^"]*""#)]
    #[regex(r"-?[0-9][0-9a-zA-Z.+]*|true|false|null|undef|poison|zeroinitializer", priority = 5)]
    Constant,
    #[regex(r#"[%@]("[^"]*"|[-a-zA-Z0-9_$.]+)"#)]
    Name,
    /// A metadata attachment or an attribute group.
    #[regex(r",? ![a-zA-Z_.]+ ![0-9]+| #[0-9]+")]
    Attachment,
    #[regex(r"[!#][-a-zA-Z0-9_$.]*")]
    Metadata,
    #[regex(r"[-a-zA-Z0-9_$.]+:")]
    Label,
    #[regex("i[0-9]+|ptr|void|half|bfloat|float|double|x86_fp80|fp128|label|metadata", priority = 5)]
    Type,
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    #[regex(r"[ ,]", priority = 1)]
    Separator,
}

/// Whether a line is only debug info, attributes or other matter that does not run.
pub(super) fn is_clutter(line: &str) -> bool {
    let line = line.trim_start();
    let starts = ["!", "#dbg_", "attributes #", "; Function Attrs", "; ModuleID", "source_filename", "target "];
    starts.iter().any(|start| line.starts_with(start)) || line.contains("void @llvm.dbg.")
}

pub(super) fn tokens(line: &str, tidy: bool) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for (lexeme, span) in Lexeme::lexer(line).spanned() {
        let style = match lexeme {
            Ok(Lexeme::Attachment) if tidy => continue,
            Ok(Lexeme::Comment | Lexeme::Attachment | Lexeme::Metadata) => Style::Comment,
            Ok(Lexeme::Constant) => Style::Constant,
            Ok(Lexeme::Label) => Style::Label,
            Ok(Lexeme::Type) => Style::Type,
            Ok(Lexeme::Word) => Style::Keyword,
            Ok(Lexeme::Name | Lexeme::Separator) | Err(()) => Style::Plain,
        };
        match tokens.last_mut() {
            Some(last) if last.style == style => last.text.push_str(&line[span]),
            _ => tokens.push(Token { style, text: line[span].to_owned() }),
        }
    }
    tokens
}

pub(super) fn tidied(line: &str) -> String {
    tokens(line.trim(), true).into_iter().map(|token| token.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidying_drops_attachments_but_nothing_in_strings() {
        assert_eq!(tidied("  store i32 0, ptr %x, align 4, !dbg !17, !tbaa !3"), "store i32 0, ptr %x, align 4");
        assert_eq!(tidied("define i32 @f(i32 %a) #0 !dbg !9 {"), "define i32 @f(i32 %a) {");
        let string = r#"@s = constant [9 x i8] c"é, !dbg !1""#;
        assert_eq!(tidied(string), string);
    }

    #[test]
    fn tokens_spell_the_line() {
        let line = "für.1: call void @\"a b\"(i8 -1, !x) #3, !dbg !4 ; é \"";
        assert_eq!(tokens(line, false).into_iter().map(|token| token.text).collect::<String>(), line);
    }
}

//! Validates an entry's source against the rules, before and after `rustc` has read it.

use super::{ForbiddenFeature, Rejection};
use crate::entry::{Charset, Division, Source};
use crate::limits::MAX_ENTRY_SIZE;
use crate::tokens::{Token, tokenize};
use proc_macro2::Delimiter;
use std::path::{Path, PathBuf};

/// What is known about a source that may be compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum SourceKind {
    Ordinary,
    /// It names an assembly macro, so its expanded assembly needs [`validate_assembly`].
    UsesAssembly,
    /// It does not lex. `rustc` gives the best message, but the entry fails even if it disagrees.
    InvalidTokens,
}

pub fn validate_source(source: &Source, charset: Charset) -> Result<SourceKind, Rejection> {
    if source.score() > MAX_ENTRY_SIZE {
        return Err(Rejection::TooLarge);
    }
    let text = decode_source(source.bytes(), charset)?;
    // rustc skips a shebang line, which could otherwise open a string that hides the rest.
    let after_shebang = text.strip_prefix("#!").and_then(|text| Some(text.split_once('\n')?.1));
    let token_lists = Vec::from_iter([text].into_iter().chain(after_shebang).flat_map(tokenize));
    let Some(tokens) = token_lists.last() else { return Ok(SourceKind::InvalidTokens) };

    validate_division(source.division, tokens)?;
    let tokens = token_lists.concat();
    if let Some(feature) = find_forbidden_feature(&tokens) {
        return Err(Rejection::Forbidden(feature));
    }
    if ["asm", "global_asm", "naked_asm"].iter().any(|name| contains_ident(&tokens, name)) {
        return validate_assembly(text).map(|()| SourceKind::UsesAssembly);
    }
    Ok(SourceKind::Ordinary)
}

/// Rejects the directives that read a file, and assembler macros, which could construct them.
pub fn validate_assembly(text: &str) -> Result<(), Rejection> {
    let text = text.to_ascii_lowercase();
    if [".incbin", ".include", ".macro", ".irp"].iter().any(|directive| text.contains(directive)) {
        return Err(Rejection::Forbidden(ForbiddenFeature::AssemblerFile));
    }
    Ok(())
}

/// Returns the files that rustc read, which must all be in `build_directory`. Unlike the token
/// scan, this list cannot be evaded with a renamed import or a macro.
pub fn validate_dep_info(
    dep_info: &str,
    build_directory: &Path,
) -> Result<Vec<PathBuf>, Rejection> {
    if dep_info.lines().any(|line| line.starts_with("# env-dep:")) {
        return Err(Rejection::Forbidden(ForbiddenFeature::Environment));
    }
    let resolve_path = |escaped_path: &str| {
        let path = build_directory.join(escaped_path.replace("\\ ", " ")).canonicalize().ok();
        let own_path = path.filter(|path| path.starts_with(build_directory));
        own_path.ok_or(Rejection::Forbidden(ForbiddenFeature::Include))
    };
    dep_info.lines().filter_map(|line| line.strip_suffix(':')).map(resolve_path).collect()
}

fn decode_source(bytes: &[u8], charset: Charset) -> Result<&str, Rejection> {
    let utf8_prefix = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let forbidden =
        utf8_prefix.char_indices().find(|(_, c)| charset == Charset::Ascii && !c.is_ascii());
    let valid = &utf8_prefix[..forbidden.map_or(utf8_prefix.len(), |(offset, _)| offset)];
    if valid.len() == bytes.len() {
        return Ok(valid);
    }
    Err(Rejection::InvalidCharacter {
        line: valid.matches('\n').count() + 1,
        column: valid.chars().rev().take_while(|&c| c != '\n').count() + 1,
        character: forbidden.map(|(_, character)| character),
    })
}

fn validate_division(declared: Division, tokens: &[Token]) -> Result<(), Rejection> {
    let is_closure = is_closure(tokens);
    let has_main = tokens.array_windows().any(|[a, b]| is_ident(a, "fn") && is_ident(b, "main"));
    match declared {
        Division::Program if is_closure => Err(Rejection::WrongExtension(Division::Closure)),
        Division::Program => Ok(()),
        Division::Closure if is_closure => Ok(()),
        Division::Closure if has_main => Err(Rejection::WrongExtension(Division::Program)),
        Division::Closure => Err(Rejection::NotAClosure),
    }
}

/// Whether the tokens, if they are an expression at all, are a closure and nothing more.
fn is_closure(tokens: &[Token]) -> bool {
    use Token::{Close, Open, Punct};

    let parenthesis_count =
        tokens.iter().take_while(|t| **t == Open(Delimiter::Parenthesis)).count();
    let (mut depth, mut outermost) = (0, Vec::new());
    for token in &tokens[parenthesis_count..tokens.len() - parenthesis_count] {
        match token {
            Close(_) if depth == 0 => return false,
            Close(_) => depth -= 1,
            _ if depth == 0 && !is_ident(token, "move") => outermost.push(token),
            _ => {}
        }
        depth += usize::from(matches!(token, Open(_)));
    }
    match outermost.splitn(3, |token| **token == Punct('|')).collect::<Vec<_>>()[..] {
        // After a return type the body is a block, which a cast or a call could follow.
        [[], _, [Punct('-'), Punct('>'), rest @ ..]] => {
            rest.iter().skip_while(|token| ***token != Open(Delimiter::Brace)).count() <= 1
        }
        [[], _, ..] => true,
        _ => false,
    }
}

fn find_forbidden_feature(tokens: &[Token]) -> Option<ForbiddenFeature> {
    (0..tokens.len()).find_map(|index| {
        let [Token::Ident(name), rest @ ..] = &tokens[index..] else { return None };
        // `include` and `env` are also valid names for a variable.
        let is_macro = matches!(rest, [Token::Punct('!'), Token::Open(_), ..]);
        match (name.as_str(), rest) {
            ("include_str" | "include_bytes", _) => Some(ForbiddenFeature::Include),
            ("include", _) if is_macro => Some(ForbiddenFeature::Include),
            ("option_env", _) => Some(ForbiddenFeature::Environment),
            ("env", _) if is_macro => Some(ForbiddenFeature::Environment),
            ("mod", [Token::Ident(_), Token::Punct(';'), ..]) => Some(ForbiddenFeature::ModuleFile),
            // A macro can assemble `#[link]` from parts, but cannot construct either identifier.
            ("link", _) if contains_ident(tokens, "extern") => Some(ForbiddenFeature::Link),
            _ => None,
        }
    })
}

fn contains_ident(tokens: &[Token], name: &str) -> bool {
    tokens.iter().any(|token| is_ident(token, name))
}

fn is_ident(token: &Token, name: &str) -> bool {
    matches!(token, Token::Ident(found) if found == name)
}

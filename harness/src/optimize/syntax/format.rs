//! The arguments of `print!`, `format!` and similar macros.

use super::{Edit, Node, Span, Tree, format_string, token};

/// A format string with its arguments.
pub struct Format {
    pub span: Span,
    pub segments: Vec<Segment>,
}

#[derive(Clone)]
pub enum Segment {
    /// Literal text, with its escapes unprocessed.
    Text(String),
    /// `spec` is empty, or starts with its colon.
    Value { expr: String, spec: String },
}

impl Format {
    /// Omits formats that have numbered or named arguments.
    pub fn find_all(tree: &Tree) -> impl Iterator<Item = Self> {
        tree.find_nodes(Node::FormatString).filter_map(|template| Self::parse(tree, template.start))
    }

    pub fn parse(tree: &Tree, start: usize) -> Option<Self> {
        let template = token::strip_quotes(&tree[start])?;
        let mut span = Span::single(start);
        let mut segments = Vec::new();
        let mut copied_until = 0;
        for placeholder in format_string::find_placeholders(template) {
            let contents = &template[placeholder.clone()];
            let (name, spec) = contents.split_at(contents.find(':').unwrap_or(contents.len()));
            let expr = if name.is_empty() {
                let argument = tree.find_nodes_at(Node::Expr, span.end + 1).next()?;
                span.end = argument.end;
                tree.get_text(argument)
            } else {
                token::is_name(name).then(|| name.to_owned())?
            };
            segments.push(Segment::Text(template[copied_until..placeholder.start - 1].to_owned()));
            segments.push(Segment::Value { expr, spec: spec.to_owned() });
            copied_until = placeholder.end + 1;
        }
        segments.push(Segment::Text(template[copied_until..].to_owned()));
        let span = tree.include_comma(span);
        matches!(&tree[span.end], ")" | "]" | "}").then_some(Self { span, segments })
    }

    /// Values that satisfy `should_capture` go inside the string, and the others after it.
    pub fn to_source(&self, should_capture: impl Fn(&str) -> bool) -> String {
        let (mut template, mut arguments) = (String::new(), String::new());
        for segment in &self.segments {
            match segment {
                Segment::Text(text) => template += text,
                Segment::Value { expr, spec } if should_capture(expr) => {
                    template += &format!("{{{expr}{spec}}}");
                }
                Segment::Value { expr, spec } => {
                    template += &format!("{{{spec}}}");
                    arguments += &format!(", {expr}");
                }
            }
        }
        format!("\"{template}\"{arguments}")
    }
}

/// Rewrites every format, so that it captures exactly the values that satisfy `should_capture`.
pub fn set_captures(text: &str, should_capture: impl Fn(&str) -> bool) -> String {
    let mut tree = Tree::parse(text);
    // One pass cannot rewrite both a format and another among its arguments.
    loop {
        let mut edit = Edit::default();
        for format in Format::find_all(&tree) {
            let source = format.to_source(&should_capture);
            let change = Edit::new(format.span, &source);
            if token::join(&token::split(&source)) != token::join(&tree.tokens[format.span.range()])
                && !edit.touches(&change)
            {
                edit.merge(&change);
            }
        }
        let text = token::join(&edit.apply(&tree));
        if edit.is_empty() {
            return text;
        }
        tree = Tree::parse(&text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_captures_moves_values_out_of_and_into_the_string() {
        let inside = r#"||print!("{{{a:?}{}é\u{41}",format!("{b}"))"#;
        let outside = r#"||print!("{{{:?}{}é\u{41}",a,format!("{}",b))"#;
        assert_eq!(set_captures(inside, |_| false), outside);
        assert_eq!(set_captures(outside, |value| value.len() == 1), inside);
    }

    #[test]
    fn set_captures_skips_numbered_and_named_arguments() {
        let text = r#"||{print!("{0}{a}",b);print!("{a}",a=1);print!("{:.*}",1,a)}"#;
        assert_eq!(set_captures(text, |_| true), text);
    }
}

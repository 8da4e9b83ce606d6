//! Replaces one condition by a weaker one that a golfer might take for equivalent.

use crate::Mutation;
use anyhow::Result;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprBinary, Macro, Token};

pub fn list_mutations(text: &str) -> Result<Vec<Mutation>> {
    let mut collector = MutationCollector { text, mutations: Vec::new() };
    match syn::parse_str::<Expr>(text) {
        Ok(closure) => collector.visit_expr(&closure),
        Err(_) => collector.visit_file(&syn::parse_str(text)?),
    }
    Ok(collector.mutations)
}

struct MutationCollector<'a> {
    text: &'a str,
    mutations: Vec<Mutation>,
}

impl Visit<'_> for MutationCollector<'_> {
    fn visit_expr_binary(&mut self, binary: &ExprBinary) {
        let [left, operator, right] = [binary.left.span(), binary.op.span(), binary.right.span()]
            .map(|span| &self.text[span.byte_range()]);
        // Compares the operands after `suffix` has discarded some of their information.
        let compare_after = |suffix| format!("({left}){suffix} {operator} ({right}){suffix}");
        let replacements = match binary.op {
            BinOp::And(_) | BinOp::Or(_) => vec![left.to_owned(), right.to_owned()],
            BinOp::Eq(_) | BinOp::Ne(_) => {
                ["/2", "%16", "%32", "%51", "as u8 as u32"].map(compare_after).into()
            }
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                ["/2", "/4", "%32", "%64"].map(compare_after).into()
            }
            _ => Vec::new(),
        };
        self.mutations.extend(replacements.into_iter().map(|condition| Mutation {
            range: binary.span().byte_range(),
            replacement: format!("({condition})"),
        }));
        visit::visit_expr_binary(self, binary);
    }

    /// The arguments of `print!` hold most of a golfed program.
    fn visit_macro(&mut self, call: &Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}
